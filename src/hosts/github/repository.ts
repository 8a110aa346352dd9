import type { Octokit } from '@octokit/rest';
import { z } from 'zod';
import { readFirstFile, type TextFile } from '../../config/default-branch-files.js';
import { GITHUB_CONFIG_PATHS } from '../../config/repository.js';
import { hasStatus, describeError } from '../../domain/errors.js';
import type { RepositoryFacts } from '../../domain/repository.js';
import type { Role } from '../../domain/roles.js';
import type { Conversation } from '../../pull/ports/conversation.js';
import type { Checks, HostRepository, PullRequest } from '../../pull/ports/host.js';
import { decodeContents } from '../contents.js';
import { noneOn } from '../http-status.js';
import { CheckRuns } from './checks.js';
import { type Account, GitHubConversation } from './conversation.js';
import { repositorySchema } from './payloads.js';

const pullSchema = z.object({
  number: z.number(),
  state: z.string(),
  draft: z.boolean().default(false),
  title: z.string(),
  body: z.string().nullish(),
  user: z.object({ login: z.string() }).nullable(),
  labels: z.array(z.object({ name: z.string() })).default([]),
  // The head has no repository once its fork is deleted.
  head: z.object({ sha: z.string(), repo: z.object({ id: z.number() }).nullable() }),
  base: z.object({ ref: z.string(), sha: z.string(), repo: repositorySchema }),
});

// `permission` calls a maintainer a writer, and `role_name` may be a custom role's.
const accessSchema = z
  .object({
    permission: z.string(),
    role_name: z.string().optional(),
    user: z.object({ permissions: z.object({ maintain: z.boolean().optional() }).optional() }).nullish(),
  })
  .transform(({ permission, role_name, user }): Role | undefined => {
    if (permission === 'admin') return 'admin';
    if (!['maintain', 'write'].includes(permission)) return undefined;
    return role_name === 'maintain' || user?.permissions?.maintain ? 'maintain' : 'write';
  });

export class GitHubRepository implements HostRepository {
  readonly remote: HostRepository['remote'];
  /** Only an App may write check runs. */
  readonly checks: Checks | undefined;
  /** The parameters that name it in a request. */
  private readonly at: { owner: string; repo: string };
  private readonly access = new Map<string, Promise<Role | undefined>>();

  constructor(
    private readonly octokit: Octokit,
    readonly facts: RepositoryFacts,
    private readonly account: Account,
  ) {
    const [owner = '', repo = ''] = facts.fullName.split('/');
    this.at = { owner, repo };
    this.checks = account.isApp ? new CheckRuns(octokit, this.at) : undefined;
    this.remote = {
      url: facts.cloneUrl,
      async credentials() {
        const password = await account.getToken();
        return password ? { username: 'x-access-token', password } : undefined;
      },
    };
  }

  openConversation(number: number): Conversation {
    const { octokit, at, facts, account } = this;
    const getHead = async (): Promise<string> => (await this.getPull(number)).head;
    return new GitHubConversation({ octokit, at, webUrl: facts.webUrl, getHead }, number, account);
  }

  async getPull(number: number): Promise<PullRequest> {
    const { data } = await this.octokit.pulls.get({ ...this.at, pull_number: number });
    const { state, draft, title, body, user, labels, head, base } = pullSchema.parse(data);
    return {
      number,
      isOpen: state === 'open',
      isDraft: draft,
      isFork: head.repo?.id !== base.repo.id,
      title,
      description: body ?? '',
      author: user?.login ?? 'ghost',
      labels: labels.map(({ name }) => name),
      head: head.sha,
      baseBranch: base.ref,
      closedAgainst: state === 'open' ? undefined : base.sha,
      repository: base.repo,
    };
  }

  async findMergeBase({ baseBranch, closedAgainst, head }: PullRequest): Promise<string | undefined> {
    try {
      // Only the first page holds the files and their patches, which are not wanted.
      const page = { basehead: `${closedAgainst ?? baseBranch}...${head}`, per_page: 1, page: 2 };
      return (await this.octokit.repos.compareCommitsWithBasehead({ ...this.at, ...page })).data
        .merge_base_commit.sha;
    } catch (error) {
      if (hasStatus(error, 404) && /no common ancestor/i.test(describeError(error))) return undefined;
      throw error;
    }
  }

  async getBranchHead(branch: string): Promise<string> {
    return (await this.octokit.repos.getBranch({ ...this.at, branch })).data.commit.sha;
  }

  async hasWriteAccess(username: string): Promise<boolean> {
    return (await this.findRole(username)) !== undefined;
  }

  async getRole(username: string): Promise<Role> {
    return (await this.findRole(username)) ?? 'write';
  }

  /** `author_association` is no permission, so GitHub is asked. It tells no stranger, and no outsider's token. */
  private async findRole(username: string): Promise<Role | undefined> {
    if (!(await this.account.getToken())) return undefined;
    const answer =
      this.access.get(username) ??
      this.octokit.repos
        .getCollaboratorPermissionLevel({ ...this.at, username })
        .catch(noneOn(403, 404))
        .then((response) => response && accessSchema.parse(response.data));
    this.access.set(username, answer);
    return answer.catch((error: unknown) => {
      this.access.delete(username);
      throw error;
    });
  }

  async getIssue(number: number): Promise<{ title: string; body: string } | undefined> {
    const response = await this.octokit.issues
      .get({ ...this.at, issue_number: number })
      .catch(noneOn(403, 404, 410));
    const issue = response?.data;
    return issue && !issue.pull_request ? { title: issue.title, body: issue.body ?? '' } : undefined;
  }

  readFile(path: string): Promise<TextFile | undefined> {
    return this.readFileIn(this.at.repo, path);
  }

  readOwnersFile(): Promise<TextFile | undefined> {
    return readFirstFile(GITHUB_CONFIG_PATHS, (path) => this.readFileIn('.github', path));
  }

  private async readFileIn(repo: string, path: string): Promise<TextFile | undefined> {
    const { owner } = this.at;
    // The owner's repository need not be ours to read. This one's file may hold a gate.
    const missing = repo === this.at.repo ? [404] : [403, 404];
    const response = await this.octokit.repos.getContent({ owner, repo, path }).catch(noneOn(...missing));
    const text = decodeContents(response?.data);
    return text === undefined ? undefined : { path: `${owner}/${repo}/${path}`, text };
  }
}
