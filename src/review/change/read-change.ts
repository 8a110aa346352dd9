import { isProgramPath } from '../../analysis/data-paths.js';
import { detectFileKind, isLockFile, riskRank } from '../../analysis/paths.js';
import { classifyFile } from '../../analysis/subject.js';
import type { ChangedPath, SkippedFile } from '../../domain/change.js';
import { sum, unique } from '../../domain/collections.js';
import { buildHunks, type Change, type FileChange } from '../../domain/file-change.js';
import { compareText } from '../../domain/finding.js';
import { globMatcher } from '../../domain/globs.js';
import { LIMITS } from '../../domain/limits.js';
import type { Comparison, PathAttributes, SourceText, TreeEntry, Unreadable } from '../../domain/snapshot.js';
import { type ReadFile, withEdits } from './edits.js';
import { guessByContent, guessByPath } from './machine-written.js';

type Skip = Omit<SkippedFile, 'path'>;

/** A changed path on its way to exactly one outcome: it is reviewed, unless it has a `skip`. */
interface Candidate {
  file: ChangedPath;
  skip?: Skip;
  /** Its two versions, where they are text and were read. */
  text?: ReadFile;
}

const NOTHING: SourceText = { lines: [], secrets: [] };
const OWN_WORK: PathAttributes = { generated: false, vendored: false };
/** What a program or a deployment is made of, besides what `isProgramPath` knows. */
const OTHER_SOURCE =
  /\.(?:sql|ps[dm]?1|bat|cmd|html?|erb|tf|ya?ml|toml|ini|conf|config|gradle|vb|r|groovy)$|dockerfile[^/]*$/i;

const needless = (reason: string): Skip => ({ reason, kind: 'nothing to review' });
const guessed = (reason: string | undefined): Skip | undefined =>
  reason ? { reason, kind: 'guess' } : undefined;
const impossible = (reason: string): Skip => ({ reason, kind: 'could not review' });

/**
 * Sorts every changed path into a file to review, or a skipped one with its reason. Unless it `mayExempt` them,
 * a repository cannot pass files off as generated or vendored, by attribute, header or folder.
 */
export async function readChange(
  comparison: Comparison,
  ignore: readonly string[],
  mayExempt = true,
): Promise<Change> {
  const [changed, baseEntries, headEntries] = await Promise.all([
    comparison.changedPaths(),
    comparison.base.entries(),
    comparison.head.entries(),
  ]);
  const attributes = await comparison.attributes(
    unique(changed.flatMap(({ path, basePath }) => [path, basePath])),
  );
  const isIgnored = globMatcher(ignore);
  const guess = guessByPath([...baseEntries.keys()]);
  const readStated = (path: string): PathAttributes => (mayExempt ? (attributes.get(path) ?? {}) : OWN_WORK);
  const isExempt = (path: string): boolean => {
    const file = { path, basePath: path, status: 'modified' } as const;
    return isIgnored(path) || skipByPath(file, readStated(path), guess(file)) !== undefined;
  };
  // What is moved in from where nothing is reviewed has never been read, so all of it is new.
  const paths = changed.map((file): ChangedPath =>
    file.status === 'renamed' && isExempt(file.basePath) && !isExempt(file.path)
      ? { path: file.path, basePath: file.path, status: 'added' }
      : file,
  );
  const ranks = new Map(paths.map((file) => [file, riskRank(file.path)]));
  paths.sort((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0) || compareText(a.path, b.path));

  const counts = { toReview: 0, toScan: 0 };
  const candidates = await Promise.all(
    paths.map(async (file): Promise<Candidate> => {
      if (isIgnored(file.path))
        return { file, skip: needless(`ignored by ${mayExempt ? 'diffjury.yml' : "the operator's policy"}`) };
      const unedited = explainSameContent(file, baseEntries.get(file.basePath), headEntries.get(file.path));
      if (unedited) return { file, skip: needless(unedited), text: toReadFile(file, NOTHING, NOTHING) };
      const stated = readStated(file.path);
      const skip = skipByPath(file, stated, guess(file));
      if (++counts[skip ? 'toScan' : 'toReview'] > LIMITS.changedFiles) {
        const limit = `over the limit of ${LIMITS.changedFiles} files`;
        return {
          file,
          skip: skip ? guessed(`${skip.reason}, and not scanned: ${limit}`) : impossible(limit),
        };
      }
      const read = await readSides(file, comparison);
      if ('cause' in read) return { file, skip: skip ?? skipUnreadable(file, read) };
      return {
        file,
        text: read,
        skip: skip ?? (stated.generated === false ? undefined : guessed(guessByContent(read))),
      };
    }),
  );

  const diffs = await withEdits(
    candidates.flatMap(({ text }) => text ?? []),
    comparison,
  );
  const diffsByPath = new Map(diffs.map((file) => [file.path, file]));
  const change: Change = { files: [], skipped: [], skippedTexts: [] };
  for (const { file, skip: early } of candidates) {
    const diff = diffsByPath.get(file.path);
    const skip = early ?? (diff && skipByEdits(diff));
    if (skip) change.skipped.push({ path: file.path, ...skip });
    if (diff) (skip ? change.skippedTexts : change.files).push(skip ? withTokensOnly(diff) : diff);
  }
  change.skipped.sort((a, b) => compareText(a.path, b.path));
  return change;
}

function skipByPath(
  { path }: ChangedPath,
  stated: PathAttributes,
  guess: string | undefined,
): Skip | undefined {
  if (isLockFile(path)) return needless('lock file');
  if (stated.vendored) return needless('vendored');
  if (stated.generated) return needless('generated');
  // These can be text from end to end, so their content would pass for source.
  if (/\.(?:tar|pdf)$/i.test(path)) return needless('binary');
  if (/\.svg$/i.test(path)) return needless('image');
  if (/\.(?:[cm]?js|css)\.map$/i.test(path)) return needless('generated');
  const isDenied = (guess === 'vendored' ? stated.vendored : stated.generated) === false;
  return isDenied ? undefined : guessed(guess);
}

function explainSameContent(file: ChangedPath, base?: TreeEntry, head?: TreeEntry): string | undefined {
  if (base?.blob !== head?.blob || base?.type !== head?.type) return undefined;
  return file.status === 'renamed' ? `moved from ${file.basePath} with no edits` : 'only its mode changed';
}

/** An image is nothing to review. Source that cannot be read is a gap. */
function skipUnreadable({ path, status }: ChangedPath, { reason, cause }: Unreadable): Skip {
  if (cause === 'not a file' || status === 'deleted') return needless(reason);
  if (cause === 'absent' || isSource(path)) return impossible(reason);
  const isText = cause === 'UTF-16' && classifyFile(path) !== 'fixture';
  if (isText && classifyFile(path) !== 'locale') return impossible(reason);
  return isText || cause === 'too large' ? { reason, kind: 'guess' } : needless(reason);
}

function skipByEdits(file: FileChange): Skip | undefined {
  const { path, edits, head } = file;
  if (edits.length === 0) {
    const unseen = path.endsWith('.ipynb') ? 'only its outputs changed' : 'only its line endings changed';
    return needless(head.lines.length === 0 ? 'empty' : unseen);
  }
  const changed = sum(
    buildHunks(file, 0)
      .flat()
      .map(({ text }) => text.length),
  );
  if (changed <= LIMITS.fileBytes) return undefined;
  const reason = 'more than 1 MB of it changed';
  if (file.status === 'deleted') return needless(reason);
  return isSource(path) ? impossible(reason) : guessed(reason);
}

function isSource(path: string): boolean {
  return isProgramPath(path) || (OTHER_SOURCE.test(path) && classifyFile(path) !== 'fixture');
}

/** Both versions, or why the one that matters cannot be read. A file that has become text counts as new. */
async function readSides(file: ChangedPath, comparison: Comparison): Promise<ReadFile | Unreadable> {
  const [base, head] = await Promise.all([
    comparison.base.read(file.basePath, LIMITS.changedFileBytes),
    comparison.head.read(file.path, LIMITS.changedFileBytes),
  ]);
  const current = head.kind === 'missing' ? base : head;
  if (current.kind === 'unreadable') return current;
  return toReadFile(file, base.kind === 'text' ? base : NOTHING, head.kind === 'text' ? head : NOTHING);
}

function toReadFile(file: ChangedPath, base: SourceText, head: SourceText): ReadFile {
  return { ...file, kind: detectFileKind(file.path), base, head };
}

/** Lock files and bundles are full of names such as `token`, so only a vendor's format shows a credential there. */
function withTokensOnly(file: FileChange): FileChange {
  const secrets = file.head.secrets.filter(
    ({ evidence, looks }) => evidence === 'format' && looks === 'real',
  );
  return { ...file, head: { ...file.head, secrets } };
}
