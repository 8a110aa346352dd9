import type { Analyzer } from '../domain/analyzer.js';
import type { Change } from '../domain/file-change.js';
import type { Claim, Finding } from '../domain/finding.js';
import { globMatcher } from '../domain/globs.js';
import type { Comparison, ReadableComparison, Snapshot, Unreadable } from '../domain/snapshot.js';
import type { Reviewer } from './reviewers.js';

type Raised = Pick<Claim, 'file_path' | 'source'> | Pick<Finding, 'file_path' | 'sources'>;

/** The one place that decides what `never_send` keeps from the models. */
export interface Screen {
  hides: (path: string) => boolean;
  /** Whether a model may be told of a finding. */
  shows: (finding: Raised) => boolean;
}

export const KEPT_FROM_MODELS = '`never_send` keeps it from the models';

const HIDDEN: Unreadable = { kind: 'unreadable', cause: 'hidden', reason: KEPT_FROM_MODELS };

export async function buildScreen(
  patterns: readonly string[],
  comparison: Comparison,
  finders: { reviewers: readonly Reviewer[]; analyzers: readonly Analyzer[] },
): Promise<Screen> {
  if (patterns.length === 0) return { hides: () => false, shows: () => true };
  const matches = globMatcher(patterns);
  const [changed, base, head] = await Promise.all([
    comparison.changedPaths(),
    comparison.base.entries(),
    comparison.head.entries(),
  ]);
  const named = [...base, ...head].filter(([path]) => matches(path));
  const blobs = new Set(named.flatMap(([, { blob, bytes }]) => (bytes === 0 ? [] : blob)));
  // What the change moves or copies out of such a path is still the same text.
  const carried = new Set(
    changed
      .filter(({ path, basePath }) => [path, basePath].some(matches) || blobs.has(head.get(path)?.blob ?? ''))
      .flatMap(({ path, basePath }) => [path, basePath]),
  );
  const hides = (path: string): boolean => carried.has(path) || matches(path);

  // Another program has read the hidden files too, and may quote them in what it says of any file.
  const own = [...finders.reviewers, ...finders.analyzers.filter(({ isOutside }) => !isOutside)];
  const isDiscreet = (source: string): boolean =>
    named.length === 0 || own.some(({ name }) => name === source);
  return {
    hides,
    shows: (finding) =>
      !hides(finding.file_path) &&
      ('sources' in finding ? finding.sources : [finding.source]).every(isDiscreet),
  };
}

export function screenChange({ files, skipped, skippedTexts }: Change, { hides }: Screen): Change {
  const isShown = ({ path }: { path: string }): boolean => !hides(path);
  return {
    files: files.filter(isShown),
    skipped: skipped.filter(isShown),
    skippedTexts: skippedTexts.filter(isShown),
  };
}

export function screenComparison(comparison: Comparison, { hides }: Screen): ReadableComparison {
  const { base, head, policy } = comparison;
  return {
    base: screenSnapshot(base, hides),
    head: screenSnapshot(head, hides),
    // No model is shown this listing. It stays whole, so that a notice can name an instruction file that is hidden.
    policy: {
      ...screenSnapshot(policy, hides),
      entries: () => policy.entries(),
      readLink: (path) => policy.readLink(path),
    },
    history: async (path, first, last) =>
      hides(path) ? { commits: [], blame: [], cutShort: true } : comparison.history(path, first, last),
  };
}

function screenSnapshot(snapshot: Snapshot, hides: Screen['hides']): Snapshot {
  let listing: ReturnType<Snapshot['entries']> | undefined;
  return {
    name: snapshot.name,
    entries: () =>
      (listing ??= snapshot.entries().then((all) => new Map([...all].filter(([path]) => !hides(path))))),
    read: async (path, maxBytes) => (hides(path) ? HIDDEN : snapshot.read(path, maxBytes)),
    search: (query) => snapshot.search({ ...query, accepts: (path) => !hides(path) && query.accepts(path) }),
    async mentions(identifiers, extensions) {
      const found = [...(await snapshot.mentions(identifiers, extensions))];
      return new Map(
        found.map(([name, paths]) => [name, new Set([...paths].filter((path) => !hides(path)))]),
      );
    },
  };
}
