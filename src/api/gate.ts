import { objectionsTo } from '../domain/gate.js';
import type { Review } from '../domain/report.js';
import type { Rules } from '../domain/tracking.js';

export const GATE_RESULTS = ['passed', 'failed', 'incomplete'] as const;

export type Thresholds = Pick<Rules, 'fail_on' | 'fail_on_risk'>;

export interface Gate extends Thresholds {
  /** `incomplete` when nothing is held against the change, but not all of it was reviewed. */
  result: (typeof GATE_RESULTS)[number];
  objections: string[];
}

/** The repository's settings, with the thresholds that the caller chose in place of its own. */
export function withThresholds<Settings extends Thresholds>(
  settings: Settings,
  chosen: Partial<Thresholds>,
): Settings {
  const { fail_on = settings.fail_on, fail_on_risk = settings.fail_on_risk } = chosen;
  return { ...settings, fail_on, fail_on_risk };
}

export function gateOf({ findings, risk, status }: Review, rules: Rules): Gate {
  const objections = objectionsTo(findings, risk, rules);
  const unopposed = status === 'complete' ? 'passed' : 'incomplete';
  const { fail_on, fail_on_risk } = rules;
  return { result: objections.length > 0 ? 'failed' : unopposed, objections, fail_on, fail_on_risk };
}
