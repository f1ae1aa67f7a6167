import type { Place, Problem } from "../protocol/finding.js";
import type { RuleId } from "../protocol/rules.js";

export interface AuditProblem extends Problem {
  rule: RuleId;
  /** Makes it a warning, unless the user has set the rule's level. */
  tolerated?: boolean;
}

export type AuditReporter = (finding: AuditProblem & Place) => void;
