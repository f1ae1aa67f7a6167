import { now } from "../../base/clock.js";
import { quote } from "../../base/wording.js";
import { dateTime } from "../../protocol/date.js";
import type { News, Video } from "../../protocol/entry.js";
import { bareName, bareTitle, isStaleNews } from "../../protocol/news.js";
import { expiryFault, mistakenContent, playerOf, thumbnailFault } from "../../protocol/video.js";
import type { FieldContext } from "./fields.js";

/** Mends or names what is well-formed in a video and still of no use to Google. Undefined if nothing is left to play. */
export function usableVideo(given: Video, context: FieldContext): Video | undefined {
  const video = withTrueFile(given, context);
  if (!video) return undefined;
  const { thumbnailLoc, expirationDate } = video;
  const thumbnail = thumbnailFault(thumbnailLoc);
  if (thumbnail) context.warn({ rule: "video-invalid", field: "thumbnailLoc", value: thumbnailLoc, ...thumbnail });
  // It stays listed, since a past date is also how Google is told that a video is gone.
  const expiry = expirationDate && expiryFault(expirationDate, dateTime(expirationDate), now());
  if (expiry) context.warn({ rule: "video-expired", field: "expirationDate", value: expirationDate, ...expiry });
  return video;
}

/** A page that was given as the video's file is its player. */
function withTrueFile(video: Video, { warn }: FieldContext): Video | undefined {
  const { contentLoc = "" } = video;
  const mistake = mistakenContent(contentLoc);
  if (!mistake) return video;
  const playerLoc = video.playerLoc ?? (mistake === "a web page" ? playerOf(contentLoc) : undefined);
  const outcome = playerLoc ? `only the player ${playerLoc} is listed` : "the video is left out";
  warn({
    rule: "video-invalid",
    field: "contentLoc",
    value: contentLoc,
    message: `The video's file ${quote(contentLoc)} is ${mistake}, so ${outcome}.`,
    hint: "Give a video file as contentLoc (contentUrl in JSON-LD), and a player as playerLoc (embedUrl).",
  });
  return playerLoc ? { ...video, contentLoc: undefined, playerLoc } : undefined;
}

/** An article's title and publication as Google wants them. One that is too old to be listed is not worth a word. */
export function bareNews(news: News, { warn }: FieldContext): News {
  const { publication, publicationDate } = news;
  if (isStaleNews(publicationDate, dateTime(publicationDate), now())) return news;
  const cut = (field: "name" | "title", value: string, bare: string, unwanted: string): string => {
    const message = `The news ${field} ${quote(value)} is listed without ${unwanted}, as Google asks.`;
    if (bare !== value) warn({ rule: "news-invalid", field, value, message });
    return bare;
  };
  const name = cut("name", publication.name, bareName(publication.name), "its part in parentheses");
  const title = cut("title", news.title, bareTitle(news.title, name), "the publication's name");
  return { ...news, publication: { ...publication, name }, title };
}
