import type { Dispatcher } from "undici";

/** By lower-case name. A repeated header is an array, never joined. */
export type ReplyHeaders = Readonly<Record<string, string | string[] | undefined>>;

/** With this much unread, the server is made to wait. */
const MAX_UNREAD_BYTES = 256 * 1024;
/** Nobody reads it, and making an error for each dropped reply would cost more than the request. */
const DROPPED = new Error("The reply was dropped.");

/** Takes a reply from undici as it arrives. A stream for each would cost more than all the rest of a small request. */
export class Reply implements Dispatcher.DispatchHandler {
  /** 0 until the headers have come. */
  status = 0;
  headers: ReplyHeaders = {};
  #controller: Dispatcher.DispatchController | undefined;
  #chunks: Buffer[] = [];
  #unread = 0;
  #hasEnded = false;
  #error: Error | undefined;
  #waiter: { isReady: () => boolean; wake: () => void } | undefined;

  /** Resolves once the headers have come. */
  async head(): Promise<void> {
    await this.#until(() => this.status !== 0);
    if (this.status === 0) throw this.#error;
  }

  /** What has come since the last call, and at least a byte. Undefined at the end. */
  async next(): Promise<Buffer | undefined> {
    await this.#until(() => this.#unread > 0);
    if (this.#unread === 0 && this.#error) throw this.#error;
    const bytes = this.#unread > 0 ? this.#joined() : undefined;
    this.#chunks = [];
    this.#unread = 0;
    if (!this.#isOver) this.#controller?.resume();
    return bytes;
  }

  /** The body, if all of it has come. It stays unread. */
  get whole(): Buffer | undefined {
    return this.#hasEnded ? this.#joined() : undefined;
  }

  /** The whole body if it is small and arrives whole, which leaves it unread. */
  async peek(maxBytes: number): Promise<Buffer | undefined> {
    await this.#until(() => this.#unread >= Math.min(maxBytes, MAX_UNREAD_BYTES));
    return this.whole;
  }

  /** Stops the request. The connection is kept if the reply has already arrived. */
  drop(): void {
    if (this.#isOver) return;
    this.onResponseError(undefined, DROPPED);
    this.#controller?.abort(DROPPED);
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.#controller = controller;
    if (this.#error) controller.abort(this.#error);
  }

  onResponseStart(_: unknown, status: number, headers: ReplyHeaders): void {
    if (status < 200) return;
    this.status = status;
    this.headers = headers;
    this.#notify();
  }

  onResponseData(controller: Dispatcher.DispatchController, chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#unread += chunk.length;
    if (this.#unread >= MAX_UNREAD_BYTES) controller.pause();
    this.#notify();
  }

  onResponseEnd(): void {
    this.#hasEnded = true;
    this.#notify();
  }

  onResponseError(_: unknown, error: Error): void {
    this.#error ??= error;
    this.#notify();
  }

  get #isOver(): boolean {
    return this.#hasEnded || this.#error !== undefined;
  }

  #joined(): Buffer {
    return (this.#chunks.length === 1 && this.#chunks[0]) || Buffer.concat(this.#chunks);
  }

  #until(isReady: () => boolean): Promise<void> | undefined {
    if (this.#isOver || isReady()) return undefined;
    return new Promise((wake) => {
      this.#waiter = { isReady, wake };
    });
  }

  #notify(): void {
    if (!this.#isOver && !this.#waiter?.isReady()) return;
    this.#waiter?.wake();
    this.#waiter = undefined;
  }
}
