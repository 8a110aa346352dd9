import { basename } from 'node:path';
import { UsageError } from '../../domain/errors.js';
import { some } from '../../domain/text.js';
import { checkComparable, compare } from '../../eval/compare.js';
import type { Grading } from '../../eval/grades.js';
import { loadFinished, loadPool, saveText } from '../../eval/saved.js';
import { attributeGrades, buildScoreboard, findSharedResults, type NamedRun } from '../../eval/scoreboard.js';
import { type Context, EXIT } from '../context.js';
import { safe } from '../layout.js';
import { differenceText, failsGate } from './difference.js';
import type { CompareOptions } from './options.js';
import type { Pooling, PoolProgress } from './pool.js';
import { gradesText, scoreboardText } from './scoreboard-text.js';

export async function runCompare(
  paths: string[],
  options: CompareOptions,
  context: Context,
): Promise<number> {
  checkOptions(paths, options);
  const { output, format, verbose, resume, tolerance } = options;
  const runs = loadRuns(paths);
  const [before, after, third] = runs.map(({ evaluation }) => evaluation);
  const difference = before && after && !third ? compare(before, after, tolerance) : undefined;
  const writeJson = (pool: Grading | undefined): string => {
    const grading = pool ? attributeGrades(pool, runs) : null;
    return `${JSON.stringify({ ...difference, ...buildScoreboard(runs, pool), grading }, undefined, 2)}\n`;
  };
  const save = (pool: Grading | undefined): void => {
    if (output) saveText(output, writeJson(pool));
  };

  const saved = output ? loadPool(output) : undefined;
  const progress = { earlier: resume ? saved : undefined, save };
  const { pool, obstacle } = await poolIfWanted(runs, options, context, progress);
  if (saved && !pool)
    throw new UsageError(
      `${output} holds pooled grades, which would be lost. Add --grade, or name another file.`,
    );
  save(pool);

  const board = buildScoreboard(runs, pool);
  const isGraded = runs.some(({ evaluation }) => evaluation.grading);
  const caveat = isGraded
    ? `Not pooled: each run has its own model-labelled grades. ${obstacle}`
    : `Not graded. ${obstacle}`;
  const unshared = difference ? [] : board.not_compared;
  const sections = [
    ...(verbose ? listGrades(runs, pool) : []),
    difference && differenceText(difference),
    unshared.length > 0 && `Not in every run, or edited: ${safe(some(unshared, 10))}.\n`,
    scoreboardText(board, pool, pool ? undefined : caveat),
  ];
  context.stdout.write(format === 'json' ? writeJson(pool) : sections.filter(Boolean).join('\n'));

  if (difference && failsGate(difference, options, context.stderr)) return EXIT.gateFailed;
  return pool && board.not_graded.length > 0 ? EXIT.incomplete : EXIT.done;
}

function checkOptions(paths: string[], options: CompareOptions): void {
  if (options.failOnRegression && paths.length > 2)
    throw new UsageError('--fail-on-regression holds one run against another. Name two files.');
  if (options.grade && !options.model) throw new UsageError('--grade needs a model. Leave --no-model out.');
  if (options.resume && !options.output)
    throw new UsageError('--resume needs --output, the file to go on from.');
}

function loadRuns(paths: string[]): NamedRun[] {
  const short = paths.map((path) => basename(path, '.json'));
  const names = new Set(short).size === short.length ? short : paths;
  const runs = paths.map((path, index) => ({ name: names[index] ?? path, evaluation: loadFinished(path) }));
  const shared = findSharedResults(runs).map(({ digest }) => digest);
  const judged = Boolean(runs[0]?.evaluation.settings.judge);
  if (runs.length > 2 && shared.length === 0) throw new UsageError('No case is in all of the evaluations.');
  for (const { evaluation } of runs.slice(1)) checkComparable(evaluation, judged, shared);
  return runs;
}

async function poolIfWanted(
  runs: readonly NamedRun[],
  options: CompareOptions,
  context: Context,
  progress: PoolProgress,
): Promise<Pooling> {
  if (!options.model) return { obstacle: 'Pooling needs a model.' };
  if (!options.grade && !runs.every(({ evaluation }) => evaluation.grading))
    return { obstacle: 'Add --grade to grade all runs together.' };
  // The engine is slow to load, and a comparison that calls no model does without it.
  return (await import('./pool.js')).poolRuns(runs, options, context, progress);
}

function listGrades(runs: readonly NamedRun[], pool: Grading | undefined): string[] {
  if (pool) return [gradesText(attributeGrades(pool, runs))];
  return runs.flatMap((run) =>
    run.evaluation.grading ? gradesText(attributeGrades(run.evaluation.grading, [run])) : [],
  );
}
