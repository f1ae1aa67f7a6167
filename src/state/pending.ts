import { basename } from "node:path";
import type { BuildOptions } from "../options/build.js";
import { Publication } from "../publish/publication.js";
import {
  fileLine,
  headerLines,
  readStateHeader,
  readStateRecords,
  STATE_END,
  type StateFile,
  type UrlRecord,
  urlLine,
} from "./state-format.js";
import { stateOutput } from "./state-location.js";

const lineOf = ({ mark, loc, lastmod, details }: UrlRecord): string => urlLine(mark, loc, lastmod, details);

/** A record's line, now that the engines have been told of its URL as it stood in the line `sent`. */
function afterSending(record: UrlRecord, sent: string | undefined): string {
  const line = lineOf(record);
  if (sent === line) return record.mark === "-" ? "" : `=${line.slice(1)}`;
  return sent !== undefined && record.mark === "+" ? `~${line.slice(1)}` : line;
}

/** The URLs of a state, for `submit`. */
export class PendingChanges {
  readonly #file: StateFile;
  readonly #path: string | undefined;
  readonly #options: BuildOptions;

  /** Without `path`, the state is on the live site and acknowledgements cannot be stored. */
  constructor(file: StateFile, path: string | undefined, options: BuildOptions) {
    this.#file = file;
    this.#path = path;
    this.#options = options;
  }

  /** The URLs added, changed and removed since the last acknowledgement; with `all`, the unchanged ones too. */
  async *batches(size: number, all = false): AsyncGenerator<UrlRecord[]> {
    let batch: UrlRecord[] = [];
    for await (const records of readStateRecords(this.#file, await readStateHeader(this.#file))) {
      for (const record of records) {
        if (record.mark === "file" || (record.mark === "=" && !all) || batch.push(record) < size) continue;
        yield batch;
        batch = [];
      }
    }
    if (batch.length > 0) yield batch;
  }

  /** Marks a batch as sent. What a build has done to its URLs in the meantime stays pending. */
  async acknowledge(batch: readonly UrlRecord[]): Promise<void> {
    const sent = new Map(batch.filter(({ mark }) => mark !== "=").map((record) => [record.loc, lineOf(record)]));
    if (this.#path === undefined || sent.size === 0) return;
    // An interruption must not lose what the engine has already accepted.
    const publication = new Publication(stateOutput(this.#path, { onProgress: this.#options.onProgress }), false);
    try {
      await publication.open();
      const header = await readStateHeader(this.#file);
      const chunks = [Buffer.from(headerLines(header))];
      for await (const records of readStateRecords(this.#file, header)) {
        const lines = records.map((record) => {
          if (record.mark === "file") return fileLine(record);
          const line = afterSending(record, sent.get(record.loc));
          sent.delete(record.loc);
          return line;
        });
        chunks.push(Buffer.from(lines.join("")));
      }
      // A build leaves no line for an addition that it removes again, as it does not know that this one was sent.
      const removed = [...sent].filter(([, line]) => line.startsWith("+"));
      chunks.push(Buffer.from(removed.map(([loc]) => urlLine("-", loc)).join("")));
      await publication.add(basename(this.#path), () => [...chunks, Buffer.from(STATE_END)]);
      await publication.prepare();
      await publication.commit();
    } finally {
      await publication.output.close();
    }
  }
}
