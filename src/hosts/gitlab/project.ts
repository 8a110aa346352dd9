import { z } from 'zod';
import type { PolicyFile } from '../../config/policy-files.js';
import type { RepositoryFacts } from '../../domain/repository.js';
import type { Conversation } from '../../pull/ports/conversation.js';
import type { HostRepository, PullRequest } from '../../pull/ports/host.js';
import type { Server } from '../definition.js';
import { noneOn } from '../http-status.js';
import { createClient, type GitLabClient } from './client.js';
import { GitLabConversation } from './conversation.js';
import { type DiffRefs, diffRefsSchema } from './position.js';

/** The least role that may push. */
const DEVELOPER = 30;

const projectSchema = z.object({
  id: z.number(),
  path_with_namespace: z.string(),
  // Left out for a token that may not read the code.
  default_branch: z.string().default('HEAD'),
});
const mergeRequestSchema = z.object({
  state: z.string(),
  draft: z.boolean().default(false),
  title: z.string(),
  description: z.string().nullish(),
  author: z.object({ username: z.string() }).nullable(),
  labels: z.array(z.string()).default([]),
  sha: z.string(),
  source_project_id: z.number().nullable(),
  target_branch: z.string(),
  diff_refs: diffRefsSchema.optional().catch(undefined),
});
const commitSchema = z.object({ id: z.string() });
const issueSchema = z.object({
  title: z.string(),
  description: z.string().nullish(),
  confidential: z.boolean(),
});

export interface MergeRequest extends PullRequest {
  /** GitLab works these out a little after a push. */
  diffRefs: DiffRefs | undefined;
}

export class GitLabProject implements HostRepository {
  readonly remote: HostRepository['remote'];
  private readonly id: number;

  private constructor(
    private readonly gitlab: GitLabClient,
    readonly facts: RepositoryFacts,
    private readonly token: string | undefined,
  ) {
    this.id = facts.id;
    const credentials = token ? { username: 'oauth2', password: token } : undefined;
    this.remote = { url: facts.cloneUrl, credentials: () => Promise.resolve(credentials) };
  }

  static async find({ webUrl: serverUrl, token }: Server, path: string): Promise<GitLabProject> {
    const gitlab = createClient(serverUrl, token);
    const { id, path_with_namespace, default_branch } = projectSchema.parse(await gitlab.Projects.show(path));
    const webUrl = `${serverUrl}/${path_with_namespace}`;
    const urls = { webUrl, cloneUrl: `${webUrl}.git`, pullsUrl: `${webUrl}/-/merge_requests/` };
    return new GitLabProject(
      gitlab,
      { id, fullName: path_with_namespace, defaultBranch: default_branch, ...urls },
      token,
    );
  }

  openConversation(number: number): Conversation {
    const { gitlab, id, facts } = this;
    const getDiffRefs = async (): Promise<DiffRefs | undefined> => (await this.getPull(number)).diffRefs;
    return new GitLabConversation({ gitlab, id, webUrl: facts.webUrl, getDiffRefs }, number);
  }

  async readFile(path: string): Promise<PolicyFile | undefined> {
    const file = await this.gitlab.RepositoryFiles.show(this.id, path, this.facts.defaultBranch).catch(
      noneOn(403, 404),
    );
    return (
      file && { path, text: new TextDecoder().decode(Buffer.from(z.string().parse(file.content), 'base64')) }
    );
  }

  async getPull(number: number): Promise<MergeRequest> {
    const found = mergeRequestSchema.parse(await this.gitlab.MergeRequests.show(this.id, number));
    return {
      number,
      isOpen: found.state === 'opened',
      isDraft: found.draft,
      isFork: found.source_project_id !== this.id,
      title: found.title,
      description: found.description ?? '',
      author: found.author?.username ?? 'ghost',
      labels: found.labels,
      head: found.sha,
      baseBranch: found.target_branch,
      repository: this.facts,
      diffRefs: found.diff_refs,
    };
  }

  async findMergeBase({ baseBranch, head }: PullRequest): Promise<string | undefined> {
    // A tag of the same name would win over a bare branch name.
    const refs = [`refs/heads/${baseBranch}`, head];
    const commit = await this.gitlab.Repositories.mergeBase(this.id, refs).catch(noneOn(404));
    return commit && commitSchema.parse(commit).id;
  }

  async getBranchHead(branch: string): Promise<string> {
    return commitSchema.parse((await this.gitlab.Branches.show(this.id, branch)).commit).id;
  }

  /** Membership through a group counts. */
  async hasWriteAccess(username: string): Promise<boolean> {
    if (!this.token) return false;
    const [user] = z.array(z.object({ id: z.number() })).parse(await this.gitlab.Users.all({ username }));
    const member =
      user &&
      (await this.gitlab.ProjectMembers.show(this.id, user.id, { includeInherited: true }).catch(
        noneOn(403, 404),
      ));
    return member !== undefined && z.number().parse(member.access_level) >= DEVELOPER;
  }

  /** A confidential issue is left out, since a finding could repeat it to everyone who sees the change. */
  async getIssue(number: number): Promise<{ title: string; body: string } | undefined> {
    const found = await this.gitlab.Issues.show(number, { projectId: this.id }).catch(noneOn(403, 404));
    const issue = found && issueSchema.parse(found);
    return issue && !issue.confidential ? { title: issue.title, body: issue.description ?? '' } : undefined;
  }
}
