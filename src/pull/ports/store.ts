import type { Journal } from '../../domain/agent.js';
import type { Lesson } from '../../domain/lesson.js';
import type { AuditEntry } from '../learning/audit.js';
import type { MissEntry } from '../learning/feedback-entries.js';
import type { Memory } from '../learning/lessons.js';
import type { PullRecord } from '../record.js';

/** Edits a record in place. It is run again after a conflict, so it must be safe to repeat. */
export type RecordEdit = (record: PullRecord) => void;

/** The port to where one pull request's record is kept: Redis, or the summary comment. */
export interface PullStore {
  load(): Promise<PullRecord | undefined>;
  /** An edit that the host must follow. Undefined when there is no record, and no `blank` to start from. */
  change(edit: RecordEdit, blank?: PullRecord): Promise<PullRecord | undefined>;
  /** An edit that the host need not follow, such as a note of what it now shows. */
  note(edit: RecordEdit, blank?: PullRecord): Promise<PullRecord | undefined>;
  /** What the repository has learned from all of its pull requests. */
  loadMemory(): Promise<Memory>;
  /** The repository's pull requests whose head is this commit, by number. */
  listRecordsAt(head: string): Promise<ReadonlyMap<number, PullRecord>>;
  /** For a store that lives in the summary comment. */
  readonly inSummary?: {
    /** Reads the comment again, and says what could not be read. */
    restore(): Promise<string[]>;
    pack(record: PullRecord): string;
  };
}

/** A store that outlasts one pull request, which commands need. */
export interface LearningStore extends PullStore {
  teach(lesson: Lesson, miss?: MissEntry): Promise<void>;
  /** Gives how many of these lessons there were. `entry` goes on record first. */
  forget(ids: readonly string[], entry?: AuditEntry): Promise<number>;
  /** Keeps what has been done about a comment, until the host has been told. */
  openJournal(commentId: number): Journal;
}
