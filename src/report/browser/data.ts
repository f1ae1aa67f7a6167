import type { OldUrl } from "../../audit/against/old-url.js";
import type { PageRow } from "../../audit/pages/row.js";
import type { About, PackedPage, Part } from "../html/about.js";

/** All that the report carries. */
export interface Data extends About {
  pages: PageRow[];
  oldUrls: OldUrl[];
}

function inflate<Item>({ text }: HTMLScriptElement): Promise<Part<Item>> {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"))).json();
}

async function unpack<Item extends object>(list: string): Promise<Item[]> {
  const items: Item[] = [];
  for (const part of document.querySelectorAll<HTMLScriptElement>(`script[data-list="${list}"]`)) {
    const { shared, items: own } = await inflate<Item>(part);
    for (const item of own) items.push(Object.assign(item, shared));
  }
  return items;
}

export async function loadData(): Promise<Data> {
  const [about] = await unpack<About>("about");
  // A mail program may cut a long attachment short, and a search of what is left would mislead.
  if (!about || !document.getElementById("end")) throw new Error("The report is not whole.");
  for (const group of [...about.groups, ...about.known.groups]) group.findings = await unpack(group.id);
  const packed = await unpack<PackedPage>("pages");
  const pages = packed.map((row) => {
    const linkedFrom = row.linkedFrom?.map((source) =>
      typeof source === "number" ? (packed[source]?.url ?? "") : source,
    );
    return Object.assign(row, { linkedFrom });
  });
  return { ...about, pages, oldUrls: await unpack("old-urls") };
}
