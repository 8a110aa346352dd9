import { type Finding, OTHER_RULE, type Severity } from '../domain/finding.js';
import { globMatcher } from '../domain/globs.js';
import type { RepositoryConfig } from './repository.js';

/** The settings that hold for one file, once `overrides` are laid over the repository's own. */
export interface PathSettings {
  minSeverity: Severity;
  minConfidence: number;
  isReviewerOn: (name: string) => boolean;
  isRuleOn: (finding: Pick<Finding, 'category' | 'rule'>) => boolean;
}

/** Gives a function from a path to its settings. Of the overrides that match it, a later one wins, key by key. */
export function indexPathSettings(config: RepositoryConfig): (path: string) => PathSettings {
  const overrides = config.overrides.map((override) => ({
    ...override,
    matches: globMatcher(override.paths),
  }));
  return (path) => {
    const layers = [config, ...overrides.filter(({ matches }) => matches(path))];
    const findLast = <Value>(
      read: (layer: (typeof layers)[number]) => Value | undefined,
    ): Value | undefined => layers.map(read).findLast((value) => value !== undefined);
    return {
      minSeverity: findLast((layer) => layer.min_severity) ?? config.min_severity,
      minConfidence: findLast((layer) => layer.min_confidence) ?? config.min_confidence,
      isReviewerOn: (name) => findLast(({ reviewers }) => reviewers?.[name]) !== false,
      isRuleOn: ({ category, rule = OTHER_RULE }) =>
        findLast(({ rules }) => readSwitch(rules, `${category}/${rule}`) ?? readSwitch(rules, rule)) !==
        false,
    };
  };
}

/** A name as a finding's `rule` has it, though it was typed with underscores or spaces. */
export function normalizeRuleName(name: string): string {
  return name.trim().replace(/[\s_]+/g, '-');
}

function readSwitch(rules: RepositoryConfig['rules'] = {}, rule: string): boolean | undefined {
  return Object.entries(rules).findLast(([name]) => normalizeRuleName(name) === normalizeRuleName(rule))?.[1];
}
