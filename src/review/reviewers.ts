import { findPerformanceHazard, findTestHazard } from '../analysis/hazards.js';
import { classifyFile } from '../analysis/subject.js';
import { indexPathSettings } from '../config/path-settings.js';
import type { RepositoryConfig } from '../config/repository.js';
import type { FileChange } from '../domain/file-change.js';
import { globMatcher } from '../domain/globs.js';
import { BUILT_IN_REVIEWERS, type ReviewerScope } from '../domain/reviewers.js';
import type { Engine } from './engine.js';

export interface Reviewer {
  name: string;
  /** Its role, scope and rule list. */
  prompt: string;
  version: string;
  /** The categories that its findings may have. The first stands in for any other. */
  categories: readonly [string, ...string[]];
  usesStyleGuides: boolean;
  /** The files of a change that concern it. With none, it is not seated. */
  select(files: readonly FileChange[]): FileChange[];
  /** Set for a reviewer that has the small model, except where this names a risk in a file. */
  findHazard?: (file: FileChange) => string | undefined;
}

/** The reviewers that a repository has switched on, for all of its paths or for some. */
export function reviewersFor(config: RepositoryConfig, { prompts, uses }: Engine): Reviewer[] {
  const settingsFor = indexPathSettings(config);
  const isOn = (name: string): boolean =>
    config.reviewers[name] !== false || config.overrides.some(({ reviewers }) => reviewers?.[name]);
  const builtIn = Object.entries(BUILT_IN_REVIEWERS).filter(([name]) => isOn(name));
  const names = builtIn.map(([name]) => name);
  const isStyleGated = config.style_guides.length > 0 && config.fail_on !== 'never';
  const hazards: Record<string, Reviewer['findHazard']> = {
    performance: findPerformanceHazard,
    test: findTestHazard,
    style: () => (isStyleGated ? 'is held to a style guide, and a breach can block' : undefined),
  };
  const define = (
    name: string,
    prompt: string,
    categories: Reviewer['categories'],
    select: Reviewer['select'],
  ): Reviewer => ({
    name,
    prompt,
    version: prompts.getVersion(prompt),
    categories,
    usesStyleGuides: name === 'style' || name === 'general',
    select: (files) => select(files.filter(({ path }) => settingsFor(path).isReviewerOn(name))),
  });

  const standard = uses.specialists
    ? builtIn.map(([name, remit]) => ({
        ...define(name, prompts.text(name), [name, ...names], (files) => selectByScope(files, remit)),
        findHazard: hazards[name],
      }))
    : [define('general', prompts.text('general'), ['correctness', ...names], (files) => [...files])];
  const custom = config.custom_reviewers
    .filter(({ name }) => isOn(name))
    .map(({ name, paths, prompt }) => {
      const matches = globMatcher(paths);
      return define(
        name,
        `${prompts.text('custom').replaceAll('{{name}}', name)}\n\n${prompt}`,
        [name],
        (files) => files.filter(({ path }) => matches(path)),
      );
    });
  return [...standard, ...custom];
}

function selectByScope(
  files: readonly FileChange[],
  { judges, alsoReads = [] }: ReviewerScope,
): FileChange[] {
  if (!files.some(({ path }) => judges.includes(classifyFile(path)))) return [];
  return files.filter(({ path }) => [...judges, ...alsoReads].includes(classifyFile(path)));
}
