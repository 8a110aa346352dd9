import type { Rules } from '../domain/tracking.js';

export type Thresholds = Pick<Rules, 'fail_on' | 'fail_on_risk'>;

/** The gate that a caller wants in place of the repository's, such as by `--fail-on`. */
export type ChooseThresholds = (repository: Rules) => Partial<Thresholds>;
