import { CREDENTIAL_RULE } from '../../analysis/secrets/analyzer.js';
import type { PathSettings } from '../../config/path-settings.js';
import { type Finding, isAtLeast, OTHER_RULE } from '../../domain/finding.js';
import type { Pass } from './pass.js';

/** Withholds what the repository has asked not to hear of. */
export const applyThresholds: Pass = (findings, { workspace }) =>
  findings.map((finding) => {
    const reason = findReason(finding, workspace.settingsFor(finding.file_path));
    return reason ? { ...finding, reason } : finding;
  });

function findReason(finding: Finding, settings: PathSettings): string | undefined {
  const { category, rule = OTHER_RULE, severity, confidence } = finding;
  if (!settings.isReviewerOn(category) && rule !== CREDENTIAL_RULE)
    return `${category} review is switched off`;
  if (!settings.isRuleOn(finding)) return `the rule ${rule} is switched off`;
  if (!isAtLeast(severity, settings.minSeverity)) return `it is less severe than ${settings.minSeverity}`;
  const isDoubtful = !isAtLeast(severity, 'major') && confidence < settings.minConfidence;
  return isDoubtful ? `its confidence is under ${settings.minConfidence}` : undefined;
}
