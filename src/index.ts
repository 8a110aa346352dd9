export { review, type ReviewOptions } from './api/review.js';
export { UsageError } from './domain/errors.js';
export {
  type Finding,
  isAtLeast,
  type Place,
  SEVERITIES,
  type Severity,
  type Side,
  type Withheld,
} from './domain/finding.js';
export type { FileOutcome, Report, ReviewStatus, Risk } from './domain/report.js';
export type { Usage } from './domain/trace.js';
