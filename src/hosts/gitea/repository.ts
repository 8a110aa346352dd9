import { z } from 'zod';
import { readFirstFile, type TextFile } from '../../config/default-branch-files.js';
import { CONFIG_PATHS } from '../../config/repository.js';
import { UsageError } from '../../domain/errors.js';
import type { RepositoryFacts } from '../../domain/repository.js';
import type { Role } from '../../domain/roles.js';
import type { Conversation } from '../../pull/ports/conversation.js';
import type { Checks, HostRepository, PullRequest } from '../../pull/ports/host.js';
import { decodeContents } from '../contents.js';
import type { Server } from '../definition.js';
import { noneOn } from '../http-status.js';
import { checkWriteAccess, readRole } from './access.js';
import { encodePath, GiteaClient } from './client.js';
import { type ConversationOptions, GiteaConversation } from './conversation.js';
import { findMergeBase } from './merge-base.js';
import { FULL_NAME, locateRepository, repositorySchema } from './payloads.js';
import { getPull, listUpdatedPulls } from './pulls.js';
import { CommitStatuses } from './statuses.js';

const issueSchema = z.object({ title: z.string(), body: z.string(), pull_request: z.unknown().optional() });
const branchSchema = z.object({ commit: z.object({ id: z.string() }) });

export async function findRepository(server: Server, path: string): Promise<HostRepository> {
  if (!FULL_NAME.test(path)) {
    throw new UsageError(
      `${path} is not OWNER/NAME. If Gitea is installed under a path, end GITEA_URL with that path.`,
    );
  }
  const client = new GiteaClient(server);
  const facts = locateRepository(server.webUrl, await client.get(`/repos/${path}`, repositorySchema));
  return new GiteaRepository(client, facts, { isService: false });
}

export class GiteaRepository implements HostRepository {
  readonly facts: Required<RepositoryFacts>;
  readonly remote: HostRepository['remote'];
  readonly checks: Checks | undefined;
  /** Its path in the API. */
  private readonly at: string;
  private readonly access = new Map<string, Promise<boolean>>();

  constructor(
    private readonly client: GiteaClient,
    facts: RepositoryFacts,
    private readonly options: ConversationOptions,
  ) {
    const { webUrl, token } = client.server;
    // Stored addresses may be from before GITEA_URL went from http to https.
    this.facts = { ...facts, ...locateRepository(webUrl, facts) };
    this.at = `/repos/${facts.fullName}`;
    this.checks = options.isService
      ? new CommitStatuses(client, this.at, this.facts.pullsUrl, options)
      : undefined;
    this.remote = {
      url: this.facts.cloneUrl,
      credentials: () => Promise.resolve(token ? { username: 'diffjury', password: token } : undefined),
    };
  }

  openConversation(number: number): Conversation {
    return new GiteaConversation(this.client, this.facts, number, this.options);
  }

  getPull(number: number): Promise<PullRequest> {
    return getPull(this.client, this.at, number);
  }

  listUpdatedPulls(since: number): Promise<PullRequest[]> {
    return listUpdatedPulls(this.client, this.at, since);
  }

  async findMergeBase({ baseBranch, closedAgainst, head }: PullRequest): Promise<string | undefined> {
    return findMergeBase(this.client, this.at, closedAgainst ?? (await this.getBranchHead(baseBranch)), head);
  }

  async getBranchHead(branch: string): Promise<string> {
    return (await this.client.get(`${this.at}/branches/${encodePath(branch)}`, branchSchema)).commit.id;
  }

  async hasWriteAccess(login: string): Promise<boolean> {
    if (!this.client.server.token) return false;
    const answer = this.access.get(login) ?? checkWriteAccess(this.client, this.facts.fullName, login);
    this.access.set(login, answer);
    return answer.catch((error: unknown) => {
      this.access.delete(login);
      throw error;
    });
  }

  getRole(login: string): Promise<Role> {
    return readRole(this.client, this.facts.fullName, login);
  }

  async getIssue(number: number): Promise<{ title: string; body: string } | undefined> {
    const issue = await this.client.get(`${this.at}/issues/${number}`, issueSchema).catch(noneOn(403, 404));
    return issue && !issue.pull_request ? { title: issue.title, body: issue.body } : undefined;
  }

  readFile(path: string): Promise<TextFile | undefined> {
    return this.readFileIn(this.facts.fullName, path);
  }

  /** `.profile` is the repository that speaks for a user or an organisation. */
  async readOwnersFile(): Promise<TextFile | undefined> {
    const profile = this.facts.fullName.replace(/[^/]+$/, '.profile');
    const found = await this.client
      .get(`/repos/${profile}`, z.object({ empty: z.boolean() }))
      .catch(noneOn(403, 404));
    return found && !found.empty
      ? readFirstFile(CONFIG_PATHS, (path) => this.readFileIn(profile, path))
      : undefined;
  }

  private async readFileIn(fullName: string, path: string): Promise<TextFile | undefined> {
    const entry = await this.client
      .get(`/repos/${fullName}/contents/${encodePath(path)}`, z.unknown())
      .catch(noneOn(404));
    const text = decodeContents(entry);
    return text === undefined ? undefined : { path: `${fullName}/${path}`, text };
  }
}
