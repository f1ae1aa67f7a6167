import { redactUrl } from "../base/address.js";
import { RequestError } from "../http/failure.js";
import type { Arrival } from "./arrival.js";
import type { ReadFault } from "./fault.js";

export type Obstacle = "challenge" | "login" | "refused";

/** A server answered, and not with the sitemap. */
export class ReplyError extends RequestError {
  readonly file: string;
  readonly fetch: Arrival;
  /** If a firewall or a login gave the answer. */
  readonly obstacle: Obstacle | undefined;

  constructor(
    url: string,
    fetch: Arrival,
    { reason, hint, obstacle }: Pick<ReplyError, "reason" | "hint" | "obstacle">,
  ) {
    super(url, { kind: "status", reason, hint });
    this.file = redactUrl(url);
    this.fetch = fetch;
    this.obstacle = obstacle;
  }

  get blockage(): ReadFault | undefined {
    const { file, obstacle: value, reason, hint } = this;
    const message = `${reason.charAt(0).toUpperCase()}${reason.slice(1)}.`;
    return value && { rule: "fetch-blocked", file, value, message, hint, loses: true };
  }
}
