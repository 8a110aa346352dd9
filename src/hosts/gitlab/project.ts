import { z } from 'zod';
import type { TextFile } from '../../config/default-branch-files.js';
import { hasStatus } from '../../domain/errors.js';
import type { RepositoryFacts } from '../../domain/repository.js';
import type { Role } from '../../domain/roles.js';
import type { Conversation } from '../../pull/ports/conversation.js';
import type { Checks, HostRepository, PullRequest } from '../../pull/ports/host.js';
import type { Server } from '../definition.js';
import { noneOn } from '../http-status.js';
import { Accounts } from './accounts.js';
import { createClient, FULL_PAGES, type GitLabClient } from './client.js';
import { GitLabConversation } from './conversation.js';
import { GitLabError, noneIfMissing } from './errors.js';
import { readGroupsFile, readProjectFile } from './files.js';
import {
  computeRevision,
  DEVELOPER,
  identified,
  isOpen,
  listedRequestSchema,
  MAINTAINER,
  OWNER,
  projectSchema,
  toFacts,
} from './payloads.js';
import { ProjectAccess } from './project-access.js';
import { CommitStatuses } from './statuses.js';

const commitSchema = z.object({ id: z.string() });
const issueSchema = z.object({
  title: z.string(),
  description: z.string().nullish(),
  confidential: z.boolean(),
});

export class GitLabProject implements HostRepository {
  readonly facts: RepositoryFacts;
  readonly remote: HostRepository['remote'];
  /** In a CI job, the job's own result is the check. */
  readonly checks: Checks | undefined;
  private readonly gitlab: GitLabClient;
  private readonly id: number;

  constructor(
    private readonly server: Server,
    private readonly access: ProjectAccess,
  ) {
    ({ gitlab: this.gitlab, facts: this.facts, id: this.id } = access);
    this.checks = access.isServed ? new CommitStatuses(access) : undefined;
    const credentials = server.token ? { username: 'oauth2', password: server.token } : undefined;
    this.remote = { url: this.facts.cloneUrl, credentials: () => Promise.resolve(credentials) };
  }

  /** For a run with no service. */
  static async find(server: Server, path: string): Promise<GitLabProject> {
    const gitlab = createClient(server);
    const facts = toFacts(server.webUrl, projectSchema.parse(await gitlab.Projects.show(path)));
    return new GitLabProject(server, new ProjectAccess(gitlab, new Accounts(gitlab), facts, false));
  }

  openConversation(number: number): Conversation {
    return new GitLabConversation(this.access, number);
  }

  readFile(path: string): Promise<TextFile | undefined> {
    return readProjectFile(this.gitlab, this.facts, path);
  }

  readOwnersFile(): Promise<TextFile | undefined> {
    return readGroupsFile(this.gitlab, this.facts.fullName);
  }

  async getPull(number: number): Promise<PullRequest> {
    const [found, repository] = await Promise.all([this.access.getMergeRequest(number), this.getFacts()]);
    if (found.sha === null) throw new GitLabError('the merge request has no commit yet', 404);
    return {
      number,
      isOpen: isOpen(found),
      isDraft: found.draft,
      isFork: found.source_project_id !== this.id,
      title: found.title,
      description: found.description ?? '',
      author: found.author?.username ?? 'ghost',
      labels: found.labels,
      head: found.sha,
      baseBranch: found.target_branch,
      repository,
      revision: computeRevision(found),
    };
  }

  async listUpdatedPulls(since: number): Promise<Pick<PullRequest, 'number' | 'isOpen' | 'revision'>[]> {
    const query = { projectId: this.id, updatedAfter: new Date(since).toISOString(), ...FULL_PAGES };
    return z
      .array(listedRequestSchema)
      .parse(await this.gitlab.MergeRequests.all(query))
      .filter(({ sha }) => sha !== null)
      .map((each) => ({ number: each.iid, isOpen: isOpen(each), revision: computeRevision(each) }));
  }

  async findMergeBase({ baseBranch, head }: PullRequest): Promise<string | undefined> {
    // A tag of the same name would win over a bare branch name.
    const refs = [`refs/heads/${baseBranch}`, head];
    const commit = await this.gitlab.Repositories.mergeBase(this.id, refs).catch(noneIfMissing);
    return commit && commitSchema.parse(commit).id;
  }

  async getBranchHead(branch: string): Promise<string> {
    return commitSchema.parse((await this.gitlab.Branches.show(this.id, branch)).commit).id;
  }

  async hasWriteAccess(username: string): Promise<boolean> {
    return (await this.getAccessLevel(username)) >= DEVELOPER;
  }

  async getRole(username: string): Promise<Role> {
    const level = await this.getAccessLevel(username);
    return level >= OWNER ? 'admin' : level >= MAINTAINER ? 'maintain' : 'write';
  }

  /** Membership through a group counts. */
  private async getAccessLevel(username: string): Promise<number> {
    if (!this.server.token) return 0;
    try {
      const [user] = z.array(identified).parse(await this.gitlab.Users.all({ username }));
      const member =
        user &&
        (await this.gitlab.ProjectMembers.show(this.id, user.id, { includeInherited: true }).catch(
          noneIfMissing,
        ));
      return member ? z.number().parse(member.access_level) : 0;
    } catch (error) {
      if (!hasStatus(error, 403)) throw error;
      throw new GitLabError(
        `GITLAB_TOKEN may not read the members of ${this.facts.fullName}, so nobody's command or reaction can count. Give it the scope api, and its account the Developer role there.`,
        403,
      );
    }
  }

  /** A confidential issue is left out, since a finding could repeat it to everyone who sees the change. */
  async getIssue(number: number): Promise<{ title: string; body: string } | undefined> {
    const found = await this.gitlab.Issues.show(number, { projectId: this.id }).catch(noneOn(403, 404));
    const issue = found && issueSchema.parse(found);
    return issue && !issue.confidential ? { title: issue.title, body: issue.description ?? '' } : undefined;
  }

  /** A merge request does not name its project, which may have been renamed since the service stored it. */
  private async getFacts(): Promise<RepositoryFacts> {
    if (!this.access.isServed) return this.facts;
    return toFacts(this.server.webUrl, projectSchema.parse(await this.gitlab.Projects.show(this.id)));
  }
}
