import { FAULTS } from '../analysis/linters/faults.js';
import { RULE_NAMES } from '../analysis/rules/problem.js';
import { CREDENTIAL_RULE } from '../analysis/secrets/analyzer.js';
import { normalizeRuleName } from '../config/path-settings.js';
import type { RepositoryConfig } from '../config/repository.js';
import type { Analyzer } from '../domain/analyzer.js';
import { unique } from '../domain/collections.js';
import { OTHER_RULE } from '../domain/finding.js';
import { BUILT_IN_REVIEWERS } from '../domain/reviewers.js';
import type { PromptLibrary } from './prompt-library.js';

/** A notice for each name in `rules` or `overrides` that can switch nothing. */
export function describeUnknownNames(
  config: RepositoryConfig,
  prompts: PromptLibrary,
  analyzers: readonly Analyzer[],
): string[] {
  const reviewers = [...Object.keys(BUILT_IN_REVIEWERS), ...config.custom_reviewers.map(({ name }) => name)];
  const rules = listBuiltInRules(prompts);
  // A custom reviewer's rules stand anywhere in its brief, and another program's cannot be known at all.
  const briefs = normalizeRuleName(config.custom_reviewers.map(({ prompt }) => prompt.toLowerCase()).join());
  const mayBeRule = (written: string): boolean => {
    const [category = '', ...rest] = normalizeRuleName(written).split('/');
    const name =
      rest.length > 0 && reviewers.includes(category) ? rest.join('/') : normalizeRuleName(written);
    return rules.includes(name) || briefs.includes(name) || analyzers.some(({ isOutside }) => isOutside);
  };
  return unique([
    ...[config, ...config.overrides]
      .flatMap((layer) => Object.keys(layer.rules ?? {}))
      .filter((name) => !mayBeRule(name))
      .map((name) => `\`rules\` names "${name}", which is no rule of this review, so it has no effect.`),
    ...config.overrides
      .flatMap((override) => Object.keys(override.reviewers ?? {}))
      .filter((name) => !reviewers.includes(name))
      .map(
        (name) => `\`overrides\` names the reviewer "${name}", which is not one of ${reviewers.join(', ')}.`,
      ),
  ]);
}

function listBuiltInRules(prompts: PromptLibrary): string[] {
  const ofReviewers = Object.keys(BUILT_IN_REVIEWERS).flatMap((name) => {
    const [list = ''] = /^## Rules$[^]*?^## /m.exec(prompts.text(name)) ?? [];
    return list.match(/(?<=^- (?:`[\w+-]+`, )*`)[\w+-]+/gm) ?? [];
  });
  return [...ofReviewers, ...RULE_NAMES, ...Object.keys(FAULTS), CREDENTIAL_RULE, OTHER_RULE];
}
