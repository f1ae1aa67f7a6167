import { originOf } from "../protocol/url.js";
import type { Answer, Host } from "./host.js";

/** Googlebot follows no more. */
export const MAX_HOPS = 10;

export interface Journey {
  first: Answer;
  /** Each redirect on the way. */
  hops: Extract<Answer, { kind: "redirect" }>[];
  /** The last address. */
  url: string;
  /** What is there. Undefined if that is on another origin, or the redirects never end. */
  end: Exclude<Answer, { kind: "redirect" }> | undefined;
  loops: boolean;
}

/** Where a request for a spelt URL ends. */
export function follow(host: Host, start: string): Journey {
  const first = host.answer(start);
  const hops: Journey["hops"] = [];
  let [url, answer] = [start, first];
  while (answer.kind === "redirect") {
    hops.push(answer);
    url = answer.location;
    const loops = hops.length > MAX_HOPS;
    if (loops || originOf(url) !== originOf(start)) return { first, hops, url, end: undefined, loops };
    answer = host.answer(url);
  }
  return { first, hops, url, end: answer, loops: false };
}
