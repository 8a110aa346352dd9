import type { Installation, InstalledRepository } from '../../domain/repository.js';
import type { UserComment } from './conversation.js';

/** A webhook whose signature is right. */
export interface Webhook {
  /** The same when it is delivered again. */
  id: string;
  /** The host's name for it. */
  name: string;
  /** Undefined when it needs nothing done. It throws for a payload that cannot be read. */
  readEvent(): HostEvent | undefined;
}

/** The heads that a webhook names. The host's API may show the old one for some seconds more. */
export interface Push {
  before?: string;
  after: string;
}

/** What a webhook asks of us, in no host's terms. Queued jobs hold it in this form. */
export type HostEvent =
  /** Something about it has changed, which is found out by asking the host. */
  | { kind: 'pull request'; repository: InstalledRepository; pull: number; push?: Push }
  | { kind: 'comment'; repository: InstalledRepository; pull: number; comment: UserComment }
  | { kind: 'rerun'; repository: InstalledRepository; head: string; externalId?: string; by: string }
  | { kind: 'merge queue'; repository: InstalledRepository; pull: number; head: string }
  | { kind: 'moved'; repository: InstalledRepository }
  /** With no repositories named, the whole installation. */
  | { kind: 'removed'; installation: Installation; repositories?: number[] };
