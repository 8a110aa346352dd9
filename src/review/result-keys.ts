import { digest } from '../domain/digest.js';
import { type FileChange, buildHunks } from '../domain/file-change.js';
import type { Claim } from '../domain/finding.js';
import type { StoredResult } from '../domain/results.js';
import type { Reviewer } from './reviewers.js';
import type { Workspace } from './workspace.js';

/** The added and removed text alone: a rebase moves lines and changes context, but not this. */
export function changeDigest(file: FileChange): string {
  return digest([file.path, buildHunks(file, 0).map((hunk) => hunk.map(({ kind, text }) => [kind, text]))]);
}

/** Names a reviewer's answer about a file by everything that should make it be asked again. */
export function resultKeys({
  guidance,
  config,
}: Workspace): (reviewer: Reviewer, file: FileChange, model: string) => string {
  const styleGuides = digest(guidance.styleGuides);
  const instructions = guidance.instructions.map((instruction) => ({
    instruction,
    text: digest(instruction.text),
  }));
  const subjects = new Map<FileChange, string>();
  return (reviewer, file, model) => {
    const subject =
      subjects.get(file) ??
      digest([
        changeDigest(file),
        instructions.filter(({ instruction }) => instruction.appliesTo(file.path)).map(({ text }) => text),
      ]);
    subjects.set(file, subject);
    return digest([
      subject,
      reviewer.name,
      reviewer.version,
      model,
      config.language,
      reviewer.usesStyleGuides && styleGuides,
    ]);
  };
}

type Files = ReadonlyMap<string, FileChange>;

export function toStoredResult(file: FileChange, claims: Claim[], files: Files): StoredResult {
  const others = claims.flatMap(({ file_path }) => (file_path !== file.path && files.get(file_path)) || []);
  return {
    claims,
    editOffsets: file.edits.map(({ head }) => head.offset),
    otherFiles: Object.fromEntries(others.map((other) => [other.path, changeDigest(other)])),
  };
}

/**
 * Moves each claim as far as the edit nearest to it has moved since it was stored. One about another file that
 * has changed since is out of date: that file is read again, and tracking keeps the finding until it is fixed.
 */
export function fromStoredResult(file: FileChange, stored: StoredResult, files: Files): Claim[] {
  const { claims, editOffsets, otherFiles = {} } = stored;
  const stale = Object.keys(otherFiles).filter((path) => {
    const other = files.get(path);
    return !other || changeDigest(other) !== otherFiles[path];
  });
  return claims
    .filter(({ file_path }) => !stale.includes(file_path))
    .map((claim) => {
      const distances = editOffsets.map((offset) => Math.abs(offset + 1 - claim.line_start));
      const nearest = distances.indexOf(distances.reduce((a, b) => Math.min(a, b), Infinity));
      const moved = (file.edits[nearest]?.head.offset ?? 0) - (editOffsets[nearest] ?? 0);
      return claim.file_path === file.path
        ? { ...claim, line_start: claim.line_start + moved, line_end: claim.line_end + moved }
        : claim;
    });
}
