import type { ChangedPath, Edit } from '../domain/change.js';
import type {
  Checkout,
  Comparison,
  LineHistory,
  PathAttributes,
  PolicySnapshot,
  Snapshot,
} from '../domain/snapshot.js';
import { readAttributes } from './attributes.js';
import { checkOut } from './checkout.js';
import { diffBlobs } from './edits.js';
import type { Git } from './git.js';
import { readLineHistory } from './history.js';
import { GitPolicySnapshot } from './policy-snapshot.js';
import { GitSnapshot, type Revision } from './snapshot.js';

export interface Revisions {
  base: Revision;
  head: Revision;
  policy: Revision;
}

const STATUSES: Record<string, ChangedPath['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

export class GitComparison implements Comparison {
  readonly base: Snapshot;
  readonly head: Snapshot;
  readonly policy: PolicySnapshot;

  /** `deepen` fetches more history, where there is somewhere to fetch it from. */
  constructor(
    private readonly git: Git,
    private readonly revisions: Revisions,
    private readonly deepen?: () => Promise<void>,
  ) {
    const { base, head, policy } = revisions;
    const isBase = policy.object === base.object;
    this.policy = new GitPolicySnapshot(git, isBase ? base : policy);
    this.base = isBase ? this.policy : new GitSnapshot(git, base);
    this.head = new GitSnapshot(git, head);
  }

  async changedPaths(): Promise<ChangedPath[]> {
    const { base, head } = this.revisions;
    const list = (renames: string): Promise<string[]> =>
      this.git.fields([
        'diff-tree',
        '-r',
        '-z',
        '--name-status',
        renames,
        '-l3000',
        base.object,
        head.object,
      ]);
    // Finding edited renames reads contents, which a partial clone may lack; exact ones need only ids.
    const fields = await list('--find-renames').catch(() => list('--find-renames=100%'));

    const changed: ChangedPath[] = [];
    for (let next = 0; next < fields.length;) {
      const status = STATUSES[fields[next++]?.[0] ?? ''] ?? 'modified';
      const basePath = fields[next++] ?? '';
      changed.push({ status, basePath, path: status === 'renamed' ? (fields[next++] ?? '') : basePath });
    }
    return changed;
  }

  async edits(files: readonly ChangedPath[]): Promise<Edit[][]> {
    const [base, head] = await Promise.all([this.base.entries(), this.head.entries()]);
    return diffBlobs(
      this.git,
      files.map(({ basePath, path }) => ({
        base: base.get(basePath)?.blob ?? '',
        head: head.get(path)?.blob ?? '',
      })),
    );
  }

  async attributes(paths: readonly string[]): Promise<ReadonlyMap<string, PathAttributes>> {
    const hasAny = [...(await this.policy.entries()).keys()].some((path) => path.endsWith('.gitattributes'));
    return hasAny ? readAttributes(this.git, this.revisions.policy.object, paths) : new Map();
  }

  async history(path: string, firstLine: number, lastLine: number): Promise<LineHistory> {
    await this.deepen?.();
    return readLineHistory(this.git, this.revisions.base.object, path, firstLine, lastLine);
  }

  async checkOut(): Promise<Checkout> {
    await this.deepen?.();
    return checkOut(this.git, this.revisions.base.object, this.revisions.head);
  }
}
