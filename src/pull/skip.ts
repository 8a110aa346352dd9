import type { RepositoryConfig } from '../config/repository.js';
import type { PullRequest } from './ports/host.js';

const DEPENDENCY_BOT =
  /^(?:(?:dependabot(?:-preview)?|renovate(?:-[\w-]+)?|depfu|greenkeeper|mend-for-github-com|pre-commit-ci)\[bot\]|renovate-bot|snyk-bot|pyup-bot|scala-steward)$/i;

/** Why a pull request is not reviewed unless someone asks. */
export function findReasonToSkip(pull: PullRequest, config: RepositoryConfig): string | undefined {
  const hasLabel = pull.labels.some((label) => label.toLowerCase() === config.label.toLowerCase());
  if (config.trigger === 'request') return 'this repository reviews on request only';
  if (config.trigger === 'label' && !hasLabel) return `it does not have the label "${config.label}"`;
  if (pull.isDraft && !config.review_drafts) return 'it is a draft';
  if (DEPENDENCY_BOT.test(pull.author) && !config.review_bots) return 'a dependency bot opened it';
  return undefined;
}
