import { CREDENTIAL_RULE } from '../../analysis/secrets/analyzer.js';
import { selectFilters } from '../../config/apply-policy.js';
import type { RepositoryConfig } from '../../config/repository.js';
import { type Finding, isAtLeast } from '../../domain/finding.js';
import type { Pass } from './pass.js';

/** Withholds what the repository has asked not to hear of. */
export const applyThresholds: Pass = (findings, { workspace }) =>
  findings.map((finding) => {
    const reason = findReason(finding, selectFilters(workspace.config, finding));
    return reason ? { ...finding, reason } : finding;
  });

function findReason(finding: Finding, config: RepositoryConfig): string | undefined {
  if (config.reviewers[finding.category] === false && finding.rule !== CREDENTIAL_RULE)
    return `${finding.category} review is switched off`;
  if (!isAtLeast(finding.severity, config.min_severity))
    return `it is less severe than ${config.min_severity}`;
  const isDoubtful = !isAtLeast(finding.severity, 'major') && finding.confidence < config.min_confidence;
  return isDoubtful ? `its confidence is under ${config.min_confidence}` : undefined;
}
