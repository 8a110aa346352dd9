import { maskSecrets } from '../analysis/secrets/mask.js';
import type { Intent } from '../domain/change.js';
import { unique } from '../domain/collections.js';
import type { RepositoryFacts } from '../domain/repository.js';
import { clip } from '../domain/text.js';
import type { HostRepository, PullRequest } from './ports/host.js';

const MOST_ISSUES = 3;
const LONGEST_TEXT = 20_000;

/** The title, the description and the issues of the same repository that they link, all masked. */
export async function readIntent(
  { title, description }: PullRequest,
  repository: HostRepository,
): Promise<Intent> {
  const masked = (text: string): string => clip(maskSecrets(text), LONGEST_TEXT);
  const issues = await Promise.all(
    findLinkedIssues(`${title}\n${description}`, repository.facts).map(async (number) => {
      const issue = await repository.getIssue(number);
      return issue ? [{ reference: `#${number}`, title: masked(issue.title), body: masked(issue.body) }] : [];
    }),
  );
  return { title: masked(title), description: masked(description), issues: issues.flat() };
}

function findLinkedIssues(text: string, { fullName, webUrl }: RepositoryFacts): number[] {
  const local = [`${webUrl}/issues/`, `${webUrl}/-/issues/`, `${fullName}#`].reduce(
    (result, form) => result.replaceAll(form.toLowerCase(), '#'),
    text.toLowerCase(),
  );
  const numbers = [...local.matchAll(/(?<![\w/&.-])#([1-9]\d{0,8})\b/g)].map(([, digits]) => Number(digits));
  return unique(numbers).slice(0, MOST_ISSUES);
}
