import type { Rules } from '../domain/tracking.js';

export type Thresholds = Pick<Rules, 'fail_on' | 'fail_on_risk'>;

/** The repository's settings, with the thresholds that the caller chose in place of its own. */
export function withThresholds<Settings extends Thresholds>(
  settings: Settings,
  chosen: Partial<Thresholds>,
): Settings {
  const { fail_on = settings.fail_on, fail_on_risk = settings.fail_on_risk } = chosen;
  // A gate that the caller chose is known, whatever the file says.
  return { ...settings, fail_on, fail_on_risk, ...(chosen.fail_on && { isGateUnknown: undefined }) };
}
