import type { ChangedPath, Edit } from './change.js';

/** Where a credential stood before it was masked. */
export interface SecretSpot {
  kind: string;
  firstLine: number;
  lastLine: number;
  /** Tells a moved credential from a new one. It never leaves the process. */
  fingerprint: string;
  /** `format` when only credentials look like this, `name` when it is merely assigned to one's name. */
  evidence: 'format' | 'name';
  looks: 'real' | 'made-up' | 'placeholder';
}

/** A file's lines, without their endings, and with every credential masked. */
export interface SourceText {
  lines: readonly string[];
  secrets: readonly SecretSpot[];
  /** What the lines no longer show, and an edit of them must keep. */
  hasCrlf?: boolean;
  hasByteOrderMark?: boolean;
}

export interface Unreadable {
  kind: 'unreadable';
  cause: 'not a file' | 'absent' | 'too large' | 'UTF-16' | 'binary' | 'hidden';
  reason: string;
}

export type FileRead = ({ kind: 'text' } & SourceText) | { kind: 'missing' } | Unreadable;

export interface TreeEntry {
  type: 'file' | 'link' | 'submodule';
  /** Equal for equal content. */
  blob: string;
  /** Undefined when the repository does not hold the content, as in a partial clone. */
  bytes: number | undefined;
}

export interface SearchHit {
  path: string;
  line: number;
  text: string;
}

export interface SearchQuery {
  text: string;
  regex: boolean;
  /** Which files count. */
  accepts(path: string): boolean;
  limit: number;
}

/** One version of a repository: a commit, the index or the working tree. It never reveals a credential. */
export interface Snapshot {
  /** A commit's SHA, `index` or `working tree`. */
  readonly name: string;
  entries(): Promise<ReadonlyMap<string, TreeEntry>>;
  read(path: string, maxBytes?: number): Promise<FileRead>;
  search(query: SearchQuery): Promise<SearchHit[]>;
  /**
   * The paths that hold each identifier, among files with these extensions. It reads no file and so masks
   * none: use it to choose what to read, and never show its answer.
   */
  mentions(identifiers: readonly string[], extensions: readonly string[]): Promise<Map<string, Set<string>>>;
}

/** The trusted version, and so the only one whose links may be followed. */
export interface PolicySnapshot extends Snapshot {
  /** What a symbolic link points to, as it is written. Undefined for any other path. */
  readLink(path: string): Promise<string | undefined>;
}

export interface LineHistory {
  /** The commits that touched the lines, newest first. */
  commits: { sha: string; date: string; author: string; subject: string }[];
  /** The commit that last touched each line. */
  blame: { line: number; sha: string }[];
  /** Older history exists, and was not read. */
  cutShort: boolean;
}

/** What the repository's `.gitattributes` say of a path; undefined where they say nothing. */
export interface PathAttributes {
  generated?: boolean;
  vendored?: boolean;
}

/** A throw-away copy of the head on disk, for a program that the operator chose. It is not masked. */
export interface Checkout {
  readonly directory: string;
  remove(): Promise<void>;
}

/** The two versions under review, and the trusted third one that governs the review. */
export interface Comparison {
  readonly base: Snapshot;
  readonly head: Snapshot;
  readonly policy: PolicySnapshot;
  changedPaths(): Promise<ChangedPath[]>;
  /** The edits of each file, which must be text on both sides. */
  edits(files: readonly ChangedPath[]): Promise<Edit[][]>;
  attributes(paths: readonly string[]): Promise<ReadonlyMap<string, PathAttributes>>;
  /** The history of lines of the base. */
  history(path: string, firstLine: number, lastLine: number): Promise<LineHistory>;
  checkOut(): Promise<Checkout>;
}

/** As much of a comparison as prompts and tools read. */
export type ReadableComparison = Pick<Comparison, 'base' | 'head' | 'policy' | 'history'>;
