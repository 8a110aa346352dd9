import type { Finding } from '../domain/finding.js';
import { FAULTS } from './rules/tables/faults.js';
import { CREDENTIAL_RULE, secretScanner } from './secrets/analyzer.js';

type Raised = Pick<Finding, 'rule' | 'sources'>;

/** Rules that infer a loss from what is gone, and cannot see what took its place in another file. */
const SUSPICIONS =
  /^(?:removed-guard|missing-authorization|regex-anchor|(?:focused|skipped)-test|weakened-assertion)$/;

export function isSuspicion({ rule = '', sources }: Raised): boolean {
  return sources.includes('rules') && SUSPICIONS.test(rule);
}

/** A secret, or a flow that was traced to its sink. `redos` also names slow patterns, which need no flow. */
export function isProof({ rule = '', sources }: Raised): boolean {
  if (rule === CREDENTIAL_RULE) return sources.includes(secretScanner.name);
  return sources.includes('rules') && rule !== 'redos' && Object.hasOwn(FAULTS, rule);
}
