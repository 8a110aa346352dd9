import type { RepositoryFacts } from '../../domain/repository.js';
import type { Accounts } from './accounts.js';
import type { GitLabClient } from './client.js';
import { type MergeRequest, mergeRequestSchema } from './payloads.js';

/** What a project, its conversations and its statuses share. */
export class ProjectAccess {
  /** Requests name the project by it, so a rename does not disturb them. */
  readonly id: number;

  constructor(
    readonly gitlab: GitLabClient,
    readonly accounts: Accounts,
    readonly facts: RepositoryFacts,
    /** The service hears commands and sets a status. A run with no service does neither. */
    readonly isServed: boolean,
  ) {
    this.id = facts.id;
  }

  async getMergeRequest(number: number): Promise<MergeRequest> {
    return mergeRequestSchema.parse(await this.gitlab.MergeRequests.show(this.id, number));
  }
}
