import { listRiskFactors } from '../../analysis/risk.js';
import type { EditedFinding } from '../../domain/editing.js';
import type { Finding } from '../../domain/finding.js';
import { scoreRisk } from '../../domain/risk.js';
import { blocks } from '../../domain/tracking.js';
import { findBasis } from './basis.js';
import { isFromModel, type PassContext } from './pass.js';

export interface Stakes {
  /** It is critical, or would hold a gate shut: by its severity, or by its part in the risk score. */
  isDecisive: (finding: Finding) => boolean;
  /** The editor may not play it down: it is decisive, or a security finding that is more than a guess. */
  isProtected: (finding: Finding) => boolean;
}

/** What hangs on each of a review's findings. */
export function weighStakes(findings: readonly EditedFinding[], { workspace, plan }: PassContext): Stakes {
  const { whole, config } = workspace;
  const isTooRisky =
    config.fail_on_risk !== undefined &&
    scoreRisk(listRiskFactors(whole.change, plan.reach), findings).score >= config.fail_on_risk;
  const isDecisive = (finding: Finding): boolean =>
    finding.severity === 'critical' || blocks(finding, config) || (isTooRisky && finding.severity !== 'info');
  const isProven = (finding: Finding): boolean => {
    const basis = findBasis([finding], (source) => isFromModel(source, workspace));
    return basis === 'proof' || (basis === 'observation' && finding.category === 'security');
  };
  return { isDecisive, isProtected: (finding) => isDecisive(finding) || isProven(finding) };
}
