import { byStake, type Finding, type Stake } from "../../base/finding.js";
import { groupBy } from "../../base/groups.js";
import type { Log } from "../../findings/log.js";
import { BOTS, type Bot, type Stories } from "./story.js";

/** Gives each finding its stake, keeps those with the most, and gives each rule's sum. */
export function weighFindings(log: Log, stories: Stories): Record<string, Stake> {
  for (const finding of log.findings) Object.assign(finding, stakeOf(finding, stories));
  const sums: Record<string, Stake> = {};
  for (const [rule, findings] of groupBy(log.findings, ({ rule }) => rule)) {
    // A URL with two findings of a rule counts once, by its greater stake.
    const ofUrls = [...groupBy(findings.sort(byStake), ({ url }) => url).values()].map(([first]) => first);
    const sumOf = (key: keyof Stake): number => ofUrls.reduce((sum, finding) => sum + (finding?.[key] ?? 0), 0);
    sums[rule] = stake(sumOf("clicks"), sumOf("botVisits"));
  }
  log.keepFirst(byStake);
  return sums;
}

/** A finding about one bot puts only that engine's figures at stake. */
function stakeOf({ url, field }: Finding, stories: Stories): Stake {
  const story = url === undefined ? undefined : stories.find(url);
  const bots: readonly Bot[] = BOTS.some((bot) => bot === field) ? BOTS.filter((bot) => bot === field) : BOTS;
  const visits = bots.reduce((sum, bot) => sum + (story?.[bot]?.visits ?? 0), 0);
  return stake(bots.includes("googlebot") ? story?.traffic?.clicks : 0, visits);
}

function stake(clicks: number | undefined, botVisits: number): Stake {
  return { ...(clicks && { clicks }), ...(botVisits && { botVisits }) };
}
