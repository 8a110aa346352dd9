import { type DiffLine, type FileChange, buildHunks } from '../domain/file-change.js';
import { isTestPath, findSensitiveArea } from './paths.js';

// Signs that a file's change is risky in one reviewer's way. They choose a model, and are never reported.

const LINES_AROUND = 5;
const LOOP = /\b(?:for|foreach|while)\b.*[:{(]|\.(?:forEach|map|flatMap|each)\b/;
const REMOTE_CALL =
  /\b(?:fetch|axios|requests\.\w+|http\.\w+)\(|(?:\.|->|::)(?:query\w*|exec(?:ute)?(?:Context|Query)?|find(?:One|Many|All|By\w*|_by\w*)|objects\.\w+|save)\(|\bselect\b.+\bfrom\b/i;
const ASSERTION = /\b(?:assert\w*|expect|require\.[A-Z]\w+|should|t\.(?:Error|Fatal)f?)\b/;
const SKIP =
  /\.(?:skip|only)\b|\b(?:xit|xdescribe|t\.Skip|markTestSkipped)\b|@(?:Disabled|Ignore)\b|#\[ignore/;

/** Why this change may be slow, if there is a sign of it. */
export function findPerformanceHazard(file: FileChange): string | undefined {
  if (isTestPath(file.path)) return undefined;
  if (findSensitiveArea(file.path) === 'migrations' || /\.sql$/i.test(file.path))
    return 'changes a query or a schema';
  const isAddedNear = (hunk: DiffLine[], added: RegExp, near: RegExp): boolean =>
    hunk.some(
      ({ kind, text }, index) =>
        kind === 'added' &&
        added.test(text) &&
        hunk
          .slice(Math.max(0, index - LINES_AROUND), index + LINES_AROUND)
          .some((line) => near.test(line.text)),
    );
  return buildHunks(file, LINES_AROUND).some(
    (hunk) => isAddedNear(hunk, REMOTE_CALL, LOOP) || isAddedNear(hunk, LOOP, REMOTE_CALL),
  )
    ? 'has a query or a remote call near a loop'
    : undefined;
}

/** Why this change may leave something important untested, if there is a sign of it. */
export function findTestHazard(file: FileChange): string | undefined {
  const area = findSensitiveArea(file.path);
  if (area === 'authentication' || area === 'payments') return `touches ${area}`;
  if (!isTestPath(file.path)) return undefined;
  const lines = buildHunks(file, 0).flat();
  const gained = (pattern: RegExp): number =>
    lines.reduce((net, { kind, text }) => net + (pattern.test(text) ? (kind === 'added' ? 1 : -1) : 0), 0);
  if (gained(SKIP) > 0) return 'switches tests off';
  return gained(ASSERTION) < 0 ? 'loses assertions' : undefined;
}
