import { formatNumber } from "../../base/wording.js";
import { MAX_IMAGES } from "../../protocol/limits.js";
import type { TextEdit } from "../../read/fault.js";
import type { ImageRow, Row } from "../../read/row.js";
import type { XmlElement } from "../../read/xml/element.js";
import type { RuleContext } from "../context.js";
import { Extension } from "./extension.js";
import { checkUrl, isSpelt } from "./location.js";
import { checkNews } from "./news.js";
import { checkVideo } from "./video.js";

export function checkImages(row: Row, images: ImageRow[], context: RuleContext): void {
  for (const image of images) if (!isSpelt(image.loc)) checkOddImage(row, image, context);
  const surplus = images[MAX_IMAGES];
  if (!surplus) return;
  context.report("image-limit", row, surplus.at, {
    message: `This URL has ${formatNumber(images.length)} images.`,
    hint: "Google reads at most 1,000 for a page. Keep the most important.",
  });
}

function checkOddImage(row: Row, { loc: text, at, element }: ImageRow, context: RuleContext): void {
  const rewriting = (url: string): TextEdit | undefined => element?.rewriting(context.window, url);
  checkUrl({ text, at, field: "image:loc", subject: "The image", invalid: "image-invalid", rewriting }, row, context);
}

/** The rules on the extension elements of a `<url>`. */
export function checkMedia(row: Row, record: XmlElement, context: RuleContext): void {
  for (const child of record.children) {
    if (child.is("image", "image")) new Extension(child, row, context, "image-invalid").required("loc");
    else if (child.is("video", "video")) checkVideo(new Extension(child, row, context, "video-invalid"));
    else if (child.is("news", "news")) checkNews(new Extension(child, row, context, "news-invalid"));
  }
}
