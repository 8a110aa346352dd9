import picomatch from 'picomatch';
import type { RepositoryConfig } from '../config/repository.js';
import type { PullRequest } from './ports/host.js';

const DEPENDENCY_BOT =
  /^(?:(?:dependabot(?:-preview)?|renovate(?:-[\w-]+)?|depfu|greenkeeper|mend-for-github-com|pre-commit-ci)\[bot\]|renovate-bot|snyk-bot|pyup-bot|scala-steward)$/i;

/** Why a pull request is not reviewed unless someone asks. */
export function findReasonToSkip(pull: PullRequest, config: RepositoryConfig): string | undefined {
  const hasLabel = pull.labels.some((label) => label.toLowerCase() === config.label.toLowerCase());
  if (config.base_branches && !isAmongBranches(pull.baseBranch, config.base_branches))
    return 'its base branch is not among `base_branches`';
  if (config.ignore_authors.some((name) => toBareLogin(name) === toBareLogin(pull.author)))
    return 'its author is among `ignore_authors`';
  if (config.trigger === 'request') return 'this repository reviews on request only';
  if (config.trigger === 'label' && !hasLabel) return `it does not have the label "${config.label}"`;
  if (pull.isDraft && !config.review_drafts) return 'it is a draft';
  if (DEPENDENCY_BOT.test(pull.author) && !config.review_bots) return 'a dependency bot opened it';
  return undefined;
}

/** The last pattern to match wins, so `!` makes an exception. With exceptions alone, or nothing, the rest match. */
function isAmongBranches(branch: string, patterns: readonly string[]): boolean {
  const deciding = patterns.findLast((pattern) => {
    const glob = pattern.replace(/^!?(?:refs\/heads\/)?/, '');
    return glob !== '' && picomatch.isMatch(branch, glob, { dot: true });
  });
  return deciding ? !deciding.startsWith('!') : patterns.every((pattern) => pattern.startsWith('!'));
}

/** An App is shown as `release-bot`, and its login is `release-bot[bot]`. */
function toBareLogin(name: string): string {
  return name.toLowerCase().replace(/^@|\[bot\]$/g, '');
}
