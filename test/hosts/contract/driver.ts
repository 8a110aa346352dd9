import { Variables } from '../../../src/config/variables.js';
import { readServedHosts } from '../../../src/hosts/registry.js';
import type { Host } from '../../../src/pull/ports/host.js';
import type { Variables as Environment } from '../../one-shot/shell.js';

// What the contract needs of a host besides its adapter: a way to set it up, to act on it as people do, and to
// see what they would see. A driver never goes through the adapter. Each act sends the webhook that it would.

/** The optional members of the port. */
export const CAPABILITIES = [
  'redelivery',
  'listUpdatedPulls',
  'readOwnersFile',
  'checks',
  'checks.list',
  'setResolved',
  'announcesResolving',
  'listUserComments',
] as const;
export type Capability = (typeof CAPABILITIES)[number];

export type Files = Record<string, string>;
/** The first two may write, and the last may only read. */
export type Person = 'maintainer' | 'author' | 'visitor';
export type Emoji = '+1' | '-1' | 'confused' | 'eyes';
/** As a rule that requires the check would take it. */
export type ShownCheck = 'pending' | 'passed' | 'blocked';

export interface HostUnderTest {
  capabilities: readonly Capability[];
  /** False only for a fake that has no git server. */
  hasGit: boolean;
  /** Whether a check can end as neither a pass nor a failure, which does not hold up a merge. */
  hasNeutralState: boolean;
  start(): Promise<HostDriver>;
}

export interface HostDriver {
  botLogin: string;
  /** A new adapter. With `webhookSecret`, one that was given another secret than the host has. */
  connect(webhookSecret?: string): Promise<Host>;
  /** A private one whose default branch is `main`, which the bot may write to. */
  createRepository(files: Files, webhookUrl: string): Promise<RepositoryDriver>;
  /** The requests that a stand-in knows the real host would not take. */
  takeViolations?(): string[];
  stop(): Promise<void>;
}

export interface RepositoryDriver {
  id: number;
  fullName: string;
  /** To the default branch. It gives the new SHA. */
  commit(files: Files): Promise<string>;
  openPull(options: PullOptions): Promise<PullDriver>;
  createIssue(title: string, body: string): Promise<number>;
  writeOwnersFile?(path: string, text: string): Promise<void>;
}

export interface PullOptions {
  files: Files;
  title: string;
  description: string;
  labels: string[];
  isDraft: boolean;
  /** It is then the visitor's, and otherwise the author's. */
  isFork: boolean;
}

export interface PullDriver {
  number: number;
  /** At its opening. */
  head: string;
  push(files: Files): Promise<string>;
  close(): Promise<void>;
  /** Makes the host turn the bot's next comment down, as by locking the conversation. */
  forbidComments(): Promise<void>;
  /** On no line, or in the thread that starts with `threadId`. It gives the comment's id. */
  comment(by: Person, body: string, threadId?: number): Promise<number>;
  /** Resolves a thread by hand, or opens it again. */
  resolve(id: number, by: Person, resolved: boolean): Promise<void>;
  deleteComment(id: number): Promise<void>;
  react(id: number, by: Person, emoji: Emoji): Promise<void>;
  unreact(id: number, by: Person, emoji: Emoji): Promise<void>;

  /** Where a comment is shown: for a range, its last line. */
  readPlace(id: number): Promise<{ path?: string; side?: 'base' | 'head'; line?: number }>;
  listBotReactions(id: number): Promise<string[]>;
  isResolved?(id: number): Promise<boolean>;
  /** Our checks that the host shows on a commit. One that has been replaced is not shown. */
  listChecks(head: string): Promise<ShownCheck[]>;
}

/** The one host that these variables configure, as `serve` would connect to it. */
export function connectServedHost(env: Environment): Promise<Host> {
  const variables = new Variables(env);
  const [served, ...others] = readServedHosts(variables);
  variables.check();
  if (!served || others.length > 0) throw new Error('The variables must configure exactly one host.');
  return served.connect(() => ({ admit: () => Promise.resolve(0), pause: () => Promise.resolve() }));
}
