import { findLibraries } from '../../analysis/libraries.js';
import { findTests } from '../../analysis/test-links.js';
import { groupBy, unique } from '../../domain/collections.js';
import { pathText } from '../../domain/diff-text.js';
import type { FileChange } from '../../domain/file-change.js';
import { LIMITS } from '../../domain/limits.js';
import type { Caller } from '../../domain/symbols.js';
import { clip, oneLine, some } from '../../domain/text.js';
import type { Plan } from '../tasks.js';
import type { Workspace } from '../workspace.js';
import { joinSections, roomFor, section } from './shared-context.js';

export const SURROUNDINGS_SHARE = 0.04;

const MOST_CALLERS = 10;
const MOST_OF_A_CALLEE = 3;
const MOST_TESTS = 8;
const MOST_ROWS = 20;
const LINES_AROUND_CALL = 2;

/** What is known about a job's files with no model, the most needed first, since the end may be cut. */
export async function describeSurroundings(
  workspace: Workspace,
  plan: Plan,
  { files, window, otherParts }: { files: readonly FileChange[]; window: number; otherParts: string },
): Promise<string> {
  const paths = new Set(files.map(({ path }) => path));
  const callers = selectCallers(
    plan.reach?.callers.filter(({ path }) => !workspace.screen.hides(path)) ?? [],
    files,
  );
  const [claims, entries, libraries, calls] = await Promise.all([
    workspace.listClaims(files),
    workspace.comparison.head.entries(),
    findLibraries(files, workspace.comparison.head),
    Promise.all(callers.map((caller) => describeCall(caller, workspace))),
  ]);
  const versions = [...groupBy(libraries, ({ manifest }) => manifest)].map(([manifest, declared]) => {
    const entries = unique(declared.map(({ name, version }) => clip(oneLine(`${name} ${version}`), 100)));
    return `- ${pathText(manifest)}: ${some(entries, MOST_ROWS)}`;
  });
  const tests = findTests([...paths], entries.keys()).filter((path) => !workspace.files.has(path));
  const text = joinSections([
    otherParts,
    section(
      'Already reported by analyzers: do not repeat',
      claims
        .slice(0, MOST_ROWS)
        .map(
          (claim) =>
            `- ${pathText(claim.file_path)}:${claim.line_start} ${clip(oneLine(claim.title ?? claim.description), 160)}`,
        )
        .join('\n'),
    ),
    section('Versions that this code is built with (data)', versions.join('\n')),
    section('Unchanged tests that are named after these files (data)', some(tests.map(pathText), MOST_TESTS)),
    section('Some callers outside this diff (data)', unique(calls).join('\n\n')),
  ]);
  return clip(text, roomFor(SURROUNDINGS_SHARE, window));
}

/** Calls of what these files define, which their diff does not show already, and few of any one definition. */
function selectCallers(callers: readonly Caller[], files: readonly FileChange[]): Caller[] {
  const edits = new Map(files.map((file) => [file.path, file.edits]));
  const isShown = ({ path, line }: Caller): boolean =>
    (edits.get(path) ?? []).some(
      ({ head }) =>
        line > head.offset - LIMITS.contextLines && line <= head.offset + head.count + LIMITS.contextLines,
    );
  const unseen = callers.filter((caller) => edits.has(caller.callee.path) && !isShown(caller));
  const byCallee = groupBy(unseen, ({ callee }) => `${callee.path} ${callee.name}`);
  const kept = new Set([...byCallee.values()].flatMap((calls) => calls.slice(0, MOST_OF_A_CALLEE)));
  return unseen.filter((caller) => kept.has(caller)).slice(0, MOST_CALLERS);
}

async function describeCall({ path, line, callee }: Caller, { comparison }: Workspace): Promise<string> {
  const file = await comparison.head.read(path);
  const from = Math.max(0, line - 1 - LINES_AROUND_CALL);
  const lines = file.kind === 'text' ? file.lines.slice(from, line + LINES_AROUND_CALL) : [];
  return [
    `${pathText(path)} calls ${callee.name}:`,
    ...lines.map((text, index) => ` ${from + index + 1}|${clip(text, 200)}`),
  ].join('\n');
}
