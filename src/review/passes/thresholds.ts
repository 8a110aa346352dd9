import { CREDENTIAL_RULE } from '../../analysis/secrets/analyzer.js';
import { indexPathSettings, type PathSettings } from '../../config/path-settings.js';
import { type Finding, isAtLeast, OTHER_RULE } from '../../domain/finding.js';
import type { Pass } from './pass.js';

/** Withholds what the repository has asked not to hear of. */
export const applyThresholds: Pass = (findings, { workspace: { config, settingsFor } }) => {
  const settingsBelowFloor = indexPathSettings({ ...config, ...config.belowFloor });
  return findings.map((finding) => {
    const isBelowFloor = config.floor && !isAtLeast(finding.severity, config.floor);
    const reason = findReason(finding, (isBelowFloor ? settingsBelowFloor : settingsFor)(finding.file_path));
    return reason ? { ...finding, reason } : finding;
  });
};

function findReason(finding: Finding, settings: PathSettings): string | undefined {
  const { category, rule = OTHER_RULE, severity, confidence } = finding;
  if (!settings.isReviewerOn(category) && rule !== CREDENTIAL_RULE)
    return `${category} review is switched off`;
  if (!settings.isRuleOn(finding)) return `the rule ${rule} is switched off`;
  if (!isAtLeast(severity, settings.minSeverity)) return `it is less severe than ${settings.minSeverity}`;
  const isDoubtful = !isAtLeast(severity, 'major') && confidence < settings.minConfidence;
  return isDoubtful ? `its confidence is under ${settings.minConfidence}` : undefined;
}
