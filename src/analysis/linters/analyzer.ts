import { type Analyzer, explainNoAnalysis, type FileAnalysis } from '../../domain/analyzer.js';
import { touchesEdit } from '../../domain/change.js';
import { ReviewFailure } from '../../domain/errors.js';
import type { FileChange } from '../../domain/file-change.js';
import type { Claim, Side } from '../../domain/finding.js';
import { clip, oneLine } from '../../domain/text.js';
import { isTestPath } from '../paths.js';
import { withSharedDirectives } from './directives.js';
import { type FaultName, FAULTS } from './faults.js';
import { introduced } from './introduced.js';
import type { Diagnostic, Lint, Linter } from './linter.js';

type Found = Diagnostic & { fault: FaultName };
type Result = { found: Found[]; problem?: string };

/** Linters take quadratic time over a line with many diagnostics, and no person wrote one this long. */
const LONGEST_LINE = 100_000;

/** Lints both versions of each file, and reports the faults that only the head has. */
export function linterAnalyzer(linter: Linter): Analyzer {
  return {
    name: linter.name,
    accepts: (file) => file.status !== 'deleted' && file.edits.length > 0 && linter.accepts(file.path),
    async analyze(files) {
      const heads = await lintSide(linter, files, 'head');
      const suspects = files.filter((file) => heads.get(file)?.found.length && file.base.lines.length > 0);
      const bases = await lintSide(linter, suspects, 'base');
      return files.map((file): FileAnalysis => {
        const [head, base] = [heads.get(file), bases.get(file)];
        if (!head || head.problem) return explainNoAnalysis(head?.problem);
        const added = base?.problem
          ? head.found.filter(({ line }) => touchesEdit(file.edits, 'head', line, line))
          : introduced(file, { head: head.found, base: base?.found ?? [] });
        return { claims: added.map((found) => toClaim(found, file.path, linter.name)) };
      });
    },
  };
}

async function lintSide(
  linter: Linter,
  files: readonly FileChange[],
  side: Side,
): Promise<Map<FileChange, Result>> {
  const results = files.map(async (file): Promise<[FileChange, Result]> => {
    const lint = await lintFile(linter, file, side);
    if ('problem' in lint) return [file, { found: [], problem: clip(oneLine(lint.problem), 200) }];
    return [file, { found: faultsAmong(lint.diagnostics, linter, file, side) }];
  });
  return new Map(await Promise.all(results));
}

async function lintFile(linter: Linter, file: FileChange, side: Side): Promise<Lint> {
  if (file[side].lines.some((line) => line.length > LONGEST_LINE))
    return { problem: 'it has a line too long to lint' };
  const lines = linter.directive ? withSharedDirectives(file, side, linter.directive) : file[side].lines;
  try {
    return await linter.lint({
      path: side === 'head' ? file.path : file.basePath,
      text: `${lines.join('\n')}\n`,
    });
  } catch (error) {
    if (error instanceof ReviewFailure) return { problem: error.message };
    throw error;
  }
}

function faultsAmong(diagnostics: Diagnostic[], linter: Linter, file: FileChange, side: Side): Found[] {
  const { lines } = file[side];
  // Linters end a line at a lone carriage return too; git does not.
  const lineNumbers = lines.flatMap((text, index) => text.split('\r').map(() => index + 1));
  return diagnostics
    .flatMap((diagnostic) => {
      const line = lineNumbers[diagnostic.line - 1] ?? lines.length;
      const fault = linter.classifyFault(diagnostic, lines[line - 1] ?? '');
      return fault ? [{ ...diagnostic, line, fault }] : [];
    })
    .filter(({ fault }) => !(isTestPath(file.path) && FAULTS[fault].category === 'security'))
    .sort((a, b) => a.line - b.line);
}

function toClaim({ fault, message, line }: Found, path: string, source: string): Claim {
  const { consequence, ...statement } = FAULTS[fault];
  const sentence = clip(oneLine(message), 300).replace(/^./, (first) => first.toUpperCase());
  return {
    ...statement,
    file_path: path,
    line_start: line,
    line_end: line,
    side: 'head',
    source,
    rule: fault,
    description: `${sentence.replace(/(?<![.?!…])$/, '.')} ${consequence}`,
  };
}
