import { escapeByte } from "../base/address.js";
import { formatBytes } from "../base/wording.js";
import { spellUrl, withoutFragment } from "../protocol/url.js";
import type { Deadline } from "./deadline.js";
import { RequestError } from "./failure.js";
import { codingsOf, inflate, inflateAtOnce } from "./inflate.js";
import type { Reply, ReplyHeaders } from "./reply.js";
import { retryAfterMs } from "./retry.js";

const REDIRECTS = new Set([301, 302, 303, 307, 308]);

/** A redirect that was followed: the address that was asked for, and what it answered. */
export interface Hop {
  url: string;
  status: number;
}

interface Exchange {
  url: string;
  redirects: readonly Hop[];
  deadline: Deadline;
  /** What to throw for an error of the network stack. */
  explain(error: unknown): unknown;
}

/** A reply of any status. Its body can be read once, and every size is that of the inflated body. */
export class HttpResponse {
  /** The address that answered, after any redirects. It holds no credentials. */
  readonly url: string;
  readonly status: number;
  readonly redirects: readonly Hop[];
  readonly headers: ReplyHeaders;
  readonly #reply: Reply;
  readonly #exchange: Exchange;

  constructor(reply: Reply, exchange: Exchange) {
    this.url = exchange.url;
    this.status = reply.status;
    this.redirects = exchange.redirects;
    this.headers = reply.headers;
    this.#reply = reply;
    this.#exchange = exchange;
  }

  get ok(): boolean {
    return this.status >= 200 && this.status < 300;
  }

  /** Whether the reply redirects, even to an address that `location` cannot give. */
  get isRedirect(): boolean {
    return REDIRECTS.has(this.status) && this.header("location") !== undefined;
  }

  /** Where a redirect leads, spelt and without a fragment. Undefined unless that is an http(s) address. */
  get location(): string | undefined {
    if (!this.isRedirect) return undefined;
    const escaped = this.header("location")?.replace(/[\x80-\xff]/g, escapeByte);
    const spelt = spellUrl(escaped ?? "", this.url);
    return spelt && withoutFragment(spelt);
  }

  /** How long the server has taken so far. */
  get waitedMs(): number {
    return this.#exchange.deadline.waitedMs;
  }

  get retryAfterMs(): number | undefined {
    return retryAfterMs(this.header("retry-after"), this.header("date"));
  }

  /** The first value of a header, by its lower-case name. */
  header(name: string): string | undefined {
    const value = this.headers[name];
    return typeof value === "string" ? value : value?.[0];
  }

  /** Each line of a header that may be repeated, such as `x-robots-tag` or `link`. */
  headerLines(name: string): string[] {
    const value = this.headers[name] ?? [];
    return typeof value === "string" ? [value] : value;
  }

  /** The body as it arrives. Beyond `maxBytes` it throws. Leaving the loop early stops the download. */
  async *chunks(maxBytes: number): AsyncGenerator<Buffer> {
    let size = 0;
    try {
      for await (const chunk of codingsOf(this.headerLines("content-encoding")).reduce(inflate, this.#rawChunks())) {
        size += chunk.length;
        if (size > maxBytes) throw this.#tooLarge(maxBytes);
        yield chunk;
      }
    } catch (error) {
      throw this.#exchange.explain(error);
    } finally {
      this.discard();
    }
  }

  /** The first `maxBytes` of the body. The rest is not downloaded. */
  async prefix(maxBytes: number): Promise<{ bytes: Buffer; truncated: boolean }> {
    // Most bodies are small, and need no streams.
    const raw = this.#reply.whole ?? (await this.#exchange.deadline.within(this.#reply.peek(maxBytes)));
    const whole = raw && inflateAtOnce(raw, codingsOf(this.headerLines("content-encoding")), maxBytes);
    if (whole) return { bytes: whole, truncated: false };
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of this.chunks(Number.POSITIVE_INFINITY)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > maxBytes) break;
    }
    return { bytes: Buffer.concat(chunks, Math.min(size, maxBytes)), truncated: size > maxBytes };
  }

  /** The whole body. Beyond `maxBytes` it throws. */
  async bytes(maxBytes: number): Promise<Buffer> {
    const { bytes, truncated } = await this.prefix(maxBytes);
    if (truncated) throw this.#tooLarge(maxBytes);
    return bytes;
  }

  /** Drops the body without downloading it. The connection is kept if the body has already arrived. */
  discard(): void {
    this.#reply.drop();
  }

  async *#rawChunks(): AsyncGenerator<Buffer> {
    for (;;) {
      const chunk = await this.#exchange.deadline.within(this.#reply.next());
      if (!chunk) return;
      yield chunk;
    }
  }

  #tooLarge(maxBytes: number): RequestError {
    const reason = `its body is larger than ${formatBytes(maxBytes)}`;
    return new RequestError(this.url, { kind: "too-large", reason, hint: "Check that this is the right address." });
  }
}
