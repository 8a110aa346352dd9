import { runCli } from '../../src/cli/program.js';
import type { GitHubStandIn, StandInPull } from '../stand-ins/github/index.js';
import type { StandInMergeRequest } from '../stand-ins/gitlab/index.js';
import { type Finished, runHere, type Variables } from './shell.js';

/** `diffjury review`, in this process. */
export function review(args: string[], variables: Variables = {}): Promise<Finished> {
  return runHere((context) => runCli(['review', ...args], context), variables);
}

/** `diffjury review URL`, with a token that may write. */
export function reviewPull(
  github: GitHubStandIn,
  { repository, number }: StandInPull,
  args: string[] = [],
  variables: Variables = {},
): Promise<Finished> {
  return review([`${repository.htmlUrl}/pull/${number}`, ...args], {
    GITHUB_API_URL: github.apiUrl,
    GITHUB_TOKEN: github.createToken(repository),
    ...variables,
  });
}

export function reviewMergeRequest(
  { project, url }: StandInMergeRequest,
  args: string[] = [],
  variables: Variables = {},
): Promise<Finished> {
  const { site } = project;
  return review([url, ...args], {
    GITLAB_URL: site.webUrl,
    GITLAB_TOKEN: site.createToken(project),
    ...variables,
  });
}
