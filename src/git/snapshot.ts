import type { LRUCache } from 'lru-cache';
import { scanForSecrets } from '../analysis/secrets/mask.js';
import { LIMITS } from '../domain/limits.js';
import type {
  FileRead,
  SearchHit,
  SearchQuery,
  Snapshot,
  TreeEntry,
  Unreadable,
} from '../domain/snapshot.js';
import { readBlob } from './blobs.js';
import type { Git } from './git.js';
import { findMentions } from './mentions.js';
import { withoutOutputs } from './notebook.js';
import { searchTree } from './search.js';

export type Listings = LRUCache<string, ReadonlyMap<string, TreeEntry>>;

export interface Revision {
  /** A commit or a tree. */
  object: string;
  name: string;
  /** For a tree, the commit that it was made on top of. */
  parent?: string;
  /** Where its list of files is kept, if other changes are likely to want it too. */
  listings?: Listings;
}

const MEGABYTE = 1024 * 1024;
const ENTRY_TYPES: Record<string, TreeEntry['type']> = { '120000': 'link', '160000': 'submodule' };

export class GitSnapshot implements Snapshot {
  readonly name: string;
  private listing?: Promise<ReadonlyMap<string, TreeEntry>>;
  private readonly files = new Map<string, Promise<FileRead>>();

  constructor(
    private readonly git: Git,
    private readonly revision: Revision,
  ) {
    this.name = revision.name;
  }

  entries(): Promise<ReadonlyMap<string, TreeEntry>> {
    return (this.listing ??= this.listEntries());
  }

  async read(path: string, maxBytes: number = LIMITS.fileBytes): Promise<FileRead> {
    const entry = (await this.entries()).get(path);
    if (!entry) return { kind: 'missing' };
    const file = findObstacle(entry, maxBytes) ?? (await this.readOnce(path, entry.blob));
    const isNotebook = file.kind === 'text' && /\.ipynb$/i.test(path);
    return isNotebook ? { ...file, lines: withoutOutputs(file.lines.join('\n')).split('\n') } : file;
  }

  search(query: SearchQuery): Promise<SearchHit[]> {
    return searchTree(this.git, this.revision.object, this, query);
  }

  mentions(identifiers: readonly string[], extensions: readonly string[]): Promise<Map<string, Set<string>>> {
    return findMentions(this.git, this.revision.object, identifiers, extensions);
  }

  private async listEntries(): Promise<ReadonlyMap<string, TreeEntry>> {
    const { object, listings } = this.revision;
    const kept = listings?.get(object);
    if (kept) return kept;
    const rows = await this.git.fields(['ls-tree', '-r', '-l', '-z', object]);
    const entries = new Map<string, TreeEntry>(
      rows.map((row) => {
        const tab = row.indexOf('\t');
        const [mode = '', , blob = '', size = ''] = row.slice(0, tab).split(/ +/);
        const bytes = /^\d+$/.test(size) ? Number(size) : undefined;
        return [row.slice(tab + 1), { type: ENTRY_TYPES[mode] ?? 'file', blob, bytes }];
      }),
    );
    listings?.set(object, entries);
    return entries;
  }

  private readOnce(path: string, blob: string): Promise<FileRead> {
    const file = this.files.get(path) ?? readBlob(this.git, blob).then((bytes) => decode(bytes, path));
    this.files.set(path, file);
    // A read that failed is made again when it is next asked for.
    file.catch(() => this.files.delete(path));
    return file;
  }
}

function findObstacle({ type, bytes }: TreeEntry, maxBytes: number): Unreadable | undefined {
  if (type !== 'file') return unreadable('not a file', type === 'link' ? 'symbolic link' : 'submodule');
  if (bytes === undefined) return unreadable('absent', 'its content is missing from this clone');
  const size = `larger than ${maxBytes / MEGABYTE} MB (${(bytes / MEGABYTE).toFixed(1)} MB)`;
  return bytes > maxBytes ? unreadable('too large', size) : undefined;
}

function unreadable(cause: Unreadable['cause'], reason: string): Unreadable {
  return { kind: 'unreadable', cause, reason };
}

function decode(bytes: Buffer, path: string): FileRead {
  const text = new TextDecoder().decode(bytes);
  const start = bytes.toString('hex', 0, 3);
  if (/^(?:fffe|feff)/.test(start)) return unreadable('UTF-16', 'it is UTF-16, not UTF-8. Save it as UTF-8');
  if (isBinary(text)) return unreadable('binary', 'binary, or not UTF-8');
  const { masked, secrets } = scanForSecrets(text.replaceAll('\r\n', '\n'), path);
  const lines = masked.split('\n');
  if (lines.at(-1) === '') lines.pop();
  return {
    kind: 'text',
    lines,
    secrets,
    hasCrlf: text.includes('\r\n'),
    hasByteOrderMark: start === 'efbbbf',
  };
}

/** git's own test is a single NUL, which would let one byte in a comment hide a source file. */
function isBinary(text: string): boolean {
  // oxlint-disable-next-line no-control-regex
  return text.includes('\0') && text.replace(/[\0-\x08\x0e-\x1f\uFFFD]+/g, '').length < text.length * 0.95;
}
