import type { Intent } from '../domain/change.js';
import { diffText, quoted } from '../domain/diff-text.js';
import { type FileChange, buildHunks } from '../domain/file-change.js';
import { LIMITS } from '../domain/limits.js';

/** With as many lines around each edit as a reviewer gets. */
export function writeDiff(file: FileChange): string {
  return diffText(file, buildHunks(file, LIMITS.contextLines));
}

export function writeChange({ title }: Intent, diffs: readonly string[]): string {
  const heading = title.trim() ? [`# The title (data)\n\n${quoted(title)}`] : [];
  return [...heading, '# The diff (data)', ...diffs].join('\n\n');
}
