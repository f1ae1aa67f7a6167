import type { Place, Problem } from "../base/finding.js";
import type { RuleId } from "../findings/rules.js";

export interface AuditProblem extends Problem {
  rule: RuleId;
  /** Makes it a warning, unless the user has set the rule's level. */
  tolerated?: boolean;
}

export type AuditReporter = (finding: AuditProblem & Place) => void;
