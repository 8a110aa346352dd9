import type { IncomingMessage, ServerResponse } from 'node:http';
import type { TextFile } from '../../config/default-branch-files.js';
import type { Diagnosis } from '../../domain/diagnosis.js';
import type { Installation, InstalledRepository, RepositoryFacts } from '../../domain/repository.js';
import type { Role } from '../../domain/roles.js';
import type { Remote } from '../../git/cache.js';
import type { CheckState } from '../../render/check.js';
import type { Conversation } from './conversation.js';
import type { Webhook } from './events.js';

// The port to a code host: a `Host` opens a `HostRepository`, which opens a pull request's `Conversation`.
//
// An optional member is a capability. A host that lacks it leaves it out, and its comment says what happens then.
// A request that fails rejects with an error that has the HTTP `status`, a rate limit with `RetryLater`, and a
// write that is forbidden with `Refused`. No write is ever repeated by an adapter.
// A method that only reads starts with get, list, find, read or has. Shadow mode holds back every other.

/** A host as the service reaches it. A run with no service starts from a `HostRepository`. */
export interface Host {
  /** Such as `GitHub`. */
  readonly name: string;
  readonly webhookPath: string;
  serves(installation: Installation): boolean;
  openRepository(repository: InstalledRepository, options?: RequestOptions): HostRepository;
  /** It answers 400 to a wrong signature, 500 when `receive` rejects, and otherwise 200. */
  createWebhookListener(receive: (webhook: Webhook) => Promise<void>): Promise<RequestListener>;
  /** Without it, lost webhooks are made up for by `HostRepository.listUpdatedPulls`. */
  readonly redelivery?: Redelivery;
  /** One request at start-up, which rejects with the fix. A host with `redelivery` is asked then anyway. */
  checkToken?(): Promise<unknown>;
  /** Checks the credentials and the set-up. */
  diagnose(): Promise<Diagnosis[]>;
}

export type RequestListener = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

export interface RequestOptions {
  /** These requests count against polling's share of the host's quota. */
  isPolling?: boolean;
  /** Runs just before anything is created, or an edit that was paced is made, and rejects to prevent it. */
  beforeCreating?: () => Promise<void>;
}

export interface Redelivery {
  /** The last attempt of each webhook that failed, oldest first. */
  listFailed(): Promise<FailedDelivery[]>;
  redeliver(delivery: FailedDelivery): Promise<void>;
}

export interface FailedDelivery {
  /** Of this attempt. */
  id: string;
  /** The same for every attempt. */
  guid: string;
  event: string;
  attempts: number;
}

export interface HostRepository {
  readonly facts: RepositoryFacts;
  /** Where git fetches from. */
  readonly remote: Omit<Remote, 'key'>;
  getPull(number: number): Promise<PullRequest>;
  /** Undefined when the branches have no common ancestor. */
  findMergeBase(pull: PullRequest): Promise<string | undefined>;
  getBranchHead(branch: string): Promise<string>;
  /** Undefined for a number that is no issue, or none that we may repeat. */
  getIssue(number: number): Promise<{ title: string; body: string } | undefined>;
  /**
   * A file of the default branch, read without git. One that may not be read is not missing: it rejects. The text
   * of a symbolic link that the host does not follow is its target.
   */
  readFile(path: string): Promise<TextFile | undefined>;
  /** The settings that the owner keeps for all of its repositories. Without it, each has only its own. */
  readOwnersFile?(): Promise<TextFile | undefined>;
  hasWriteAccess(login: string): Promise<boolean>;
  /** Of someone who has write access. It rejects, with the fix, when the host will not say. */
  getRole(login: string): Promise<Role>;
  openConversation(number: number): Conversation;
  /** Without it, as in a CI job, the job's own result is the check. */
  readonly checks?: Checks;
  /** The pull requests, open or closed, that have changed since a time in milliseconds. */
  listUpdatedPulls?(since: number): Promise<Pick<PullRequest, 'number' | 'isOpen' | 'revision'>[]>;
  /** Whether shadow mode is on, or still was at a time in milliseconds. `withShadow` adds it, and no adapter. */
  isShadowed?(at?: number): Promise<boolean>;
}

/** A pull request as its host has it now. */
export interface PullRequest {
  number: number;
  isOpen: boolean;
  isDraft: boolean;
  isFork: boolean;
  title: string;
  description: string;
  author: string;
  labels: string[];
  head: string;
  baseBranch: string;
  /** Of a closed one: the last commit of the base branch that it was compared with. The branch may hold it by now. */
  closedAgainst?: string;
  /** As it is now, which may be under another name. */
  repository: RepositoryFacts;
  /** Differs after any push, comment or other change. Only a host with `listUpdatedPulls` needs it. */
  revision?: string;
}

/** Check runs, or commit statuses. */
export interface Checks {
  /** A commit shows only our latest status, so one that a newer run replaces need not be cancelled first. */
  readonly isOnePerCommit?: boolean;
  /** Makes a commit's check say `state`. It gives the host's id for the check, if that has a use. */
  ensure(check: CheckId, state: CheckState): Promise<number | undefined>;
  /** The same, except that a check which was never shown need not be. */
  update(check: CheckId, state: CheckState): Promise<unknown>;
  /** The `externalId` of each of our checks on a commit. Without it, the host offers no re-run. */
  list?(head: string): Promise<string[]>;
}

export interface CheckId {
  head: string;
  /** Ours to choose. It starts with the pull request's number, which a re-run's webhook may not name. */
  externalId: string;
  /** The host's, where it is known. */
  id?: number;
}

/** Counts one installation's requests across every worker, for a host that limits them. */
export interface RateLimiter {
  /** Counts a request and gives 0, or else gives the milliseconds until it could be made. */
  admit(pauses: readonly string[], windows: readonly RateWindow[]): Promise<number>;
  /** It never shortens a pause. */
  pause(name: string, ms: number): Promise<void>;
}

/** At most `most` requests of this name in any `ms`. */
export interface RateWindow {
  name: string;
  ms: number;
  most: number;
}

export type ConnectHost = (openLimiter: (installation: Installation) => RateLimiter) => Promise<Host>;
