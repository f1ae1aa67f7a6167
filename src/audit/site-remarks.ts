import type { Finding } from "../base/finding.js";
import { formatNumber } from "../base/wording.js";

/** Said already, as page-status or page-redirect, where they concern the sitemap. */
const COVERED = ["page-unreachable", "redirect-loop", "loc-duplicate"];

/** What reading the site turned up besides the verdicts on its pages. These are no rules of an audit, and become notes. */
export class SiteRemarks {
  readonly #byRule = new Map<string, { first: Finding; count: number }>();

  readonly add = (finding: Finding): void => {
    const remark = this.#byRule.get(finding.rule) ?? { first: finding, count: 0 };
    remark.count++;
    this.#byRule.set(finding.rule, remark);
  };

  /** Whether the site's links appear only once its scripts have run. */
  get needsScripts(): boolean {
    return this.#byRule.has("page-shell");
  }

  notes(): string[] {
    return [...this.#byRule]
      .filter(([rule]) => !COVERED.includes(rule) && rule !== "page-shell")
      .map(([, { first, count }]) => {
        const more = count > 1 ? ` The same goes for ${formatNumber(count - 1)} more.` : "";
        return `${first.url === undefined ? "" : `${first.url}: `}${first.message}${more}`;
      });
  }
}
