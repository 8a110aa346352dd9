import { type EngineSettings, readEngineSettings } from '../../config/engine-settings.js';
import { Variables, withDotenv } from '../../config/variables.js';
import { UsageError } from '../../domain/errors.js';
import { reversed } from '../../eval/cases.js';
import type { Grading } from '../../eval/grades.js';
import { gradeResults } from '../../eval/grading.js';
import { digestCase } from '../../eval/run-case.js';
import { findSharedResults, type NamedRun } from '../../eval/scoreboard.js';
import { explainNoModel } from '../../eval/setup.js';
import { openSuite, type Suite } from '../../eval/suite.js';
import type { Environment } from '../../git/git.js';
import { type Context, logTo } from '../context.js';
import type { CompareOptions } from './options.js';
import { gradingLine } from './results-text.js';

/** The grades of all runs together, or why there are none. */
export type Pooling = { pool: Grading; obstacle?: undefined } | { pool?: undefined; obstacle: string };

export interface PoolProgress {
  earlier: Grading | undefined;
  save(pool: Grading): void;
}

/** What keeps the runs from being pooled is an error only under `--grade`, which asks for it. */
export async function poolRuns(
  runs: readonly NamedRun[],
  options: CompareOptions,
  { env, stderr, signal }: Context,
  progress: PoolProgress,
): Promise<Pooling> {
  let settings: EngineSettings;
  let variables: Variables;
  let suite: Suite;
  try {
    variables = new Variables(withDotenv(env, options.dotenv));
    settings = readEngineSettings(variables, true);
    variables.check();
    if (!settings.endpoint) throw new UsageError(explainNoModel(options.grade ? '--grade' : 'Pooling'));
    suite = await reopenSuite(runs, options, env);
  } catch (error) {
    if (options.grade || !(error instanceof UsageError)) throw error;
    return { obstacle: error.message };
  }

  try {
    stderr.write(`Grading the findings of ${runs.length} runs together.\n`);
    const pool = await gradeResults(findSharedResults(runs), suite, {
      settings,
      env: variables.env,
      log: logTo(stderr),
      signal,
      jobs: options.jobs,
      earlier: progress.earlier,
      onGraded(latest, grading, total) {
        progress.save(grading);
        stderr.write(gradingLine(latest, grading.cases.length, total));
      },
    });
    return { pool };
  } finally {
    await suite.close();
  }
}

async function reopenSuite(
  runs: readonly NamedRun[],
  { cases: named, repos }: CompareOptions,
  env: Environment,
): Promise<Suite> {
  const advice = 'Give the cases of these runs with --cases FILE --repos DIR.';
  const remembered = runs.findLast(({ evaluation }) => evaluation.source)?.evaluation.source;
  const suite = await openSuite(
    named ?? remembered?.cases,
    repos ?? (named === undefined ? remembered?.repos : undefined),
    env,
  ).catch((error: unknown) => {
    throw error instanceof UsageError && !named ? new UsageError(`${error.message} ${advice}`) : error;
  });
  const cases = runs[0]?.evaluation.settings.reverse ? suite.cases.map(reversed) : suite.cases;
  const digests = new Set(cases.map(digestCase));
  if (findSharedResults(runs).some(({ digest }) => digests.has(digest))) return { ...suite, cases };
  await suite.close();
  throw new UsageError(`None of the cases that were reviewed was found. ${advice}`);
}
