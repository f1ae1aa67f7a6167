import { escapeByte } from "../../base/address.js";
import { groupBy } from "../../base/groups.js";
import { countOf, formatNumber } from "../../base/wording.js";
import type { Log } from "../../findings/log.js";
import type { Site } from "../../protocol/site.js";
import type { LossReason, LostUrl } from "../../state/losses.js";

type Known = Exclude<LossReason, "unchecked">;

/** What holds for one URL, and for several. */
const PREDICATES: Record<Known, [one: string, many: string]> = {
  "not-found": ["now leads nowhere", "now lead nowhere"],
  "redirect-broken": ["has a redirect that leads nowhere", "have redirects that lead nowhere"],
  noindex: ["is now noindex", "are now noindex"],
  blocked: ["is now blocked by robots.txt", "are now blocked by robots.txt"],
};
const REMEDIES: Record<Known, string> = {
  "not-found": "Bring the page back, redirect it or answer 410.",
  "redirect-broken": "Correct the redirect.",
  noindex: "Take the noindex off if it is a slip.",
  blocked: "Correct robots.txt if it is a slip.",
};

interface Setting {
  site: Site;
  /** The file of redirects, whether it has a rule for a URL, and the host if that does not read it. */
  redirects?: { path: string; saves(url: string): boolean; unreadBy?: string };
}

/** One finding for each cause. */
export function reportLosses(lost: readonly LostUrl[], { site, redirects }: Setting, log: Log): void {
  const isSaved = ({ url, reason }: LostUrl): boolean => reason === "not-found" && redirects?.saves(url) === true;
  const causes = groupBy(lost, (loss) => `${loss.reason} ${loss.movedTo !== undefined} ${isSaved(loss)}`);
  for (const group of causes.values()) {
    const [first] = group;
    if (!first || first.reason === "unchecked") continue;
    const { url, reason, movedTo } = first;
    const [one, many] = PREDICATES[reason];
    const moved = movedTo === undefined ? "" : ` Its page has moved to ${movedTo}`;
    const message =
      group.length === 1
        ? `It was listed, and ${one}.${moved}`
        : `${formatNumber(group.length)} URLs that were listed ${many}, such as this one.${moved.replace("Its page has moved", "Their pages have moved, this one")}`;
    const write = "Write the redirect with --redirects FILE.";
    const remedy = movedTo !== undefined && reason === "not-found" && !redirects ? write : REMEDIES[reason];
    // A shell would fill in a `$` between the quotes.
    const glob = group.length === 1 && url !== site.base ? site.below(url).replace(/[$!`]/g, escapeByte) : "**";
    const accept = `If it is meant, build once with --accept-lost "${glob}"`;
    const next = redirects?.unreadBy
      ? `${redirects.unreadBy} does not read that file. If it is not the host, give --hosting.`
      : "Put it into effect.";
    const hint = isSaved(first)
      ? `${redirects?.path} has the redirect now. ${next}`
      : `${remedy} ${group.length > 1 ? "--explain names them all. " : ""}${accept}`;
    log.warn({ rule: "url-lost", url, field: "reason", value: reason, target: movedTo, message, hint });
  }
}

/** `canAsk` tells that the build makes requests. */
export function noteUnchecked(count: number, example: string, canAsk: boolean, log: Log): void {
  const cause = canAsk
    ? "The next build asks again."
    : "No request was made: with --verify, each URL that leaves is checked, and so is every listed one.";
  const urls = count === 1 ? `${example} has` : `${countOf(count, "URL")}, such as ${example}, have`;
  log.note(
    `${urls} left the sitemap, and whether ${count === 1 ? "it is" : "they are"} redirected is not known. ${cause}`,
  );
}
