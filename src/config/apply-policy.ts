import { isAtLeast, type Severity } from '../domain/finding.js';
import { BUILT_IN_REVIEWERS } from '../domain/reviewers.js';
import type { Policy } from './policy.js';
import { DEFAULT_CONFIG, type RepositoryConfig } from './repository.js';

/** Under the policy's gate, nothing keeps a pull request from its review and its check. */
const ALWAYS_REVIEWED = {
  trigger: 'auto',
  base_branches: undefined,
  ignore_authors: [],
  review_drafts: true,
  review_bots: true,
  pause_after_reviews: undefined,
  shadow: false,
} satisfies Partial<RepositoryConfig>;

/** A repository's settings, made at least as strict as the policy. */
export function applyPolicy(asked: RepositoryConfig, policy: Policy): RepositoryConfig {
  const { fail_on: floor, who_may_clear_critical: reservation } = policy;
  const config: RepositoryConfig = {
    ...asked,
    // The last pattern to match wins: a repository can take a path out of `ignore`, but not out of `never_send`.
    ignore: [...policy.ignore, ...asked.ignore],
    never_send: [...asked.never_send, ...policy.never_send],
    who_may_clear_critical: reservation === 'write' ? undefined : reservation,
  };
  if (floor === 'never') return config;

  const { reviewers, rules, overrides, min_severity, min_confidence, ignore } = asked;
  const quiet = ignore.length > 0 ? [{ paths: ignore, min_severity: floor }] : [];
  return {
    ...config,
    ...ALWAYS_REVIEWED,
    floor,
    belowFloor: { reviewers, rules, overrides: [...overrides, ...quiet], min_severity, min_confidence },
    mayGoUnsent: policy.never_send,
    fail_on: asked.fail_on === 'never' ? floor : pickMilder(asked.fail_on, floor),
    authors_can_dismiss: asked.authors_can_dismiss && policy.authors_can_dismiss,
    ignore: policy.ignore,
    // A repository's own reviewers remain its own to switch off.
    reviewers: Object.fromEntries(
      Object.entries(reviewers).filter(([name, isOn]) => isOn || !Object.hasOwn(BUILT_IN_REVIEWERS, name)),
    ),
    rules: {},
    overrides: [],
    min_severity: pickMilder(min_severity, floor),
    // It withholds nothing that is major or worse.
    min_confidence: isAtLeast(floor, 'major')
      ? min_confidence
      : Math.min(min_confidence, DEFAULT_CONFIG.min_confidence),
  };
}

/** Tells a repository which of the keys that it set do not hold, or not in full. */
export function describeOverruled(keys: readonly string[], { floor }: RepositoryConfig): string[] {
  if (keys.length === 0) return [];
  const names = keys.map((key) => `\`${key}\``).join(', ');
  return [
    `By the operator's policy, every pull request is reviewed and what is ${floor} or worse blocks it, regardless of ${names}.`,
  ];
}

function pickMilder(a: Severity, b: Severity): Severity {
  return isAtLeast(a, b) ? b : a;
}
