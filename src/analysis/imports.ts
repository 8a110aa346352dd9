import { posix } from 'node:path';
import { groupBy, unique } from '../domain/collections.js';
import type { FileChange } from '../domain/file-change.js';

// Imports as text, in any language. A wrong guess here costs a little context, and never a finding.

const IMPORT = [
  /(?:\bfrom|\bimport|\brequire(?:_relative|_once)?|#\s*include)\s*\(?\s*["'<]([^"'>\s]+)["'>]/,
  /^\s*(?:pub\s+)?(?:from|import(?:\s+static)?|use|using|mod)\s+([\w.:\\]+)/,
  // A line of Go's import block.
  /^\t(?:[\w.]+ )?"([\w.-]+(?:\/[\w.-]+)*)"$/,
];
const LONGEST_IMPORT_LINE = 300;
const STANDS_FOR_FOLDER = /\/(?:index\.\w+|__init__\.py|mod\.rs|[^/]+\.go)$/;

/** The modules that a file names, as it writes them. */
export function readImports({ head, base }: FileChange): string[] {
  const lines = head.lines.length > 0 ? head.lines : base.lines;
  return unique(
    lines
      .filter(({ length }) => length <= LONGEST_IMPORT_LINE)
      .flatMap((line) => IMPORT.map((pattern) => pattern.exec(line)?.[1]).find(Boolean) ?? []),
  );
}

/** Pairs of paths, of which the first imports the second. */
export function linkImports(files: readonly FileChange[]): [string, string][] {
  const modules = files.map(({ path }) => ({ path, segments: moduleSegments(path) }));
  const byName = groupBy(modules, ({ segments }) => segments.at(-1));
  return files.flatMap((file) =>
    readImports(file).flatMap((module): [string, string][] => {
      const written = /^\.\.?\//.test(module)
        ? moduleSegments(posix.join(posix.dirname(file.path), module))
        : module.replace(/\.(?:h|hpp|[jt]sx?|php)$/, '').split(/[./\\:]+/);
      // The last name may be of something inside the module.
      const matches = [written, written.slice(0, -1)].flatMap((segments) =>
        (byName.get(segments.at(-1)) ?? []).map((candidate) => ({
          path: candidate.path,
          shared: countSharedEnd(segments, candidate.segments),
        })),
      );
      const best = matches.reduce((most, { shared }) => Math.max(most, shared), 0);
      return matches
        .filter(({ path, shared }) => shared === best && path !== file.path)
        .map(({ path }) => [file.path, path]);
    }),
  );
}

function moduleSegments(path: string): string[] {
  return path
    .replace(STANDS_FOR_FOLDER, '')
    .replace(/\.\w+$/, '')
    .split('/');
}

function countSharedEnd(a: readonly string[], b: readonly string[]): number {
  const differs = a.toReversed().findIndex((segment, index) => segment !== b.at(-1 - index));
  return differs < 0 ? a.length : differs;
}
