import { basename, resolve } from 'node:path';
import { type EngineSettings, readEngineSettings } from '../../config/engine-settings.js';
import { Variables, withDotenv } from '../../config/variables.js';
import { UsageError } from '../../domain/errors.js';
import { plural } from '../../domain/text.js';
import { type Case, reversed } from '../../eval/cases.js';
import { checkComparable, compare } from '../../eval/compare.js';
import { evaluate } from '../../eval/evaluation.js';
import { gradeResults } from '../../eval/grading.js';
import type { Result } from '../../eval/result.js';
import { digestCase } from '../../eval/run-case.js';
import { type Evaluation, toJson, loadFinished, loadToResume, saveText } from '../../eval/saved.js';
import { attributeGrades, buildScoreboard } from '../../eval/scoreboard.js';
import { explainNoModel, type OpenEvalSetup, openEvalSetup } from '../../eval/setup.js';
import { openSuite } from '../../eval/suite.js';
import { type Context, EXIT, logTo } from '../context.js';
import { differenceText, failsGate } from './difference.js';
import type { EvalOptions } from './options.js';
import { detailsText, gradingLine, progressLine } from './results-text.js';
import { gradesText, scoreboardText } from './scoreboard-text.js';
import { summaryText } from './summary-text.js';

/** What one evaluation works on, and with. */
interface Work {
  cases: Case[];
  repos: string;
  source: Evaluation['source'];
  rig: OpenEvalSetup;
  engineSettings: EngineSettings;
}

export async function runEval(
  source: string | undefined,
  options: EvalOptions,
  context: Context,
): Promise<number> {
  checkOptions(options);
  const variables = new Variables(withDotenv(context.env, options.dotenv));
  const settings = readEngineSettings(
    variables,
    options.model || options.judge === true || options.grade === true,
  );
  variables.check();
  if (options.grade && !settings.endpoint) throw new UsageError(explainNoModel('--grade'));
  const baseline = options.baseline === undefined ? undefined : loadFinished(options.baseline);

  const setup = await openEvalSetup(settings, options, variables.env, logTo(context.stderr));
  let evaluation: Evaluation;
  try {
    const suite = await openSuite(source, options.repos, context.env);
    try {
      const cases = select(suite.cases, options);
      if (baseline) checkComparable(baseline, options.judge === true, cases.map(digestCase));
      const paths = { cases: source && resolve(source), repos: options.repos && resolve(options.repos) };
      const work = { cases, repos: suite.repos, source: paths, rig: setup, engineSettings: settings };
      evaluation = await evaluateAndSave(work, options, context);
    } finally {
      await suite.close();
    }
  } finally {
    await setup.close();
  }
  return conclude(evaluation, baseline, options, context);
}

function checkOptions(options: EvalOptions): void {
  const { resume, output, baseline, failOnRegression, reverse, judge, plain, model, specialists } = options;
  if (plain && !model)
    throw new UsageError('--plain is one call to a model, so it cannot go with --no-model.');
  if (plain && !specialists)
    throw new UsageError('--plain and --no-specialists are two different baselines. Choose one.');
  if (resume && !output) throw new UsageError('--resume needs --output, the file to go on from.');
  if (failOnRegression && !baseline) throw new UsageError('--fail-on-regression needs a --baseline.');
  if (reverse && judge) throw new UsageError('--reverse drops the labels, so --judge has nothing to do.');
  if (output && baseline && resolve(output) === resolve(baseline))
    throw new UsageError('--output would overwrite the --baseline. Name another file.');
}

function select(cases: Case[], { only, reverse }: EvalOptions): Case[] {
  const unknown = only?.find((id) => !cases.some((each) => each.id === id));
  if (unknown !== undefined) throw new UsageError(`No case has the id "${unknown}".`);
  const chosen = cases.filter(({ id }) => only?.includes(id) ?? true);
  return reverse ? chosen.map(reversed) : chosen;
}

async function evaluateAndSave(
  { cases, repos, source, rig, engineSettings }: Work,
  { output, resume = false, repeat, jobs, grade }: EvalOptions,
  { stderr, signal }: Context,
): Promise<Evaluation> {
  const { settings, largePrice } = rig;
  const { results: earlier = [], grading } =
    (output ? loadToResume(output, settings, resume) : undefined) ?? {};
  let evaluation: Evaluation = {
    version: 1,
    finished: false,
    settings,
    source,
    large_price: largePrice,
    grading,
    results: earlier,
  };
  const save = (news: Partial<Evaluation>): Evaluation => {
    evaluation = { ...evaluation, ...news };
    if (output) saveText(output, toJson(evaluation));
    return evaluation;
  };
  const isScheduled = ({ id, run }: Result): boolean => run <= repeat && cases.some((each) => each.id === id);
  const dropped = earlier.filter((result) => !isScheduled(result)).length;
  if (dropped > 0) {
    throw new UsageError(
      `Resuming would drop ${plural(dropped, 'review')} from ${output}. Give the same cases and --repeat, or more.`,
    );
  }

  stderr.write(`Reviewing ${plural(cases.length, 'case')}${repeat > 1 ? `, ${repeat} times each` : ''}.\n`);
  const onResult = (latest: Result, results: Result[], total: number): void => {
    save({ results });
    stderr.write(progressLine(latest, results.length, total));
  };
  try {
    const results = await evaluate(cases, { ...rig, repos, signal }, { repeat, jobs, earlier, onResult });
    if (!grade) return save({ results, finished: true });
    const grades = await gradeResults(
      results,
      { cases, repos },
      {
        settings: engineSettings,
        env: rig.env,
        log: logTo(stderr),
        signal,
        jobs,
        earlier: grading,
        onGraded(latest, soFar, total) {
          save({ results, grading: soFar });
          stderr.write(gradingLine(latest, soFar.cases.length, total));
        },
      },
    );
    return save({ results, grading: grades, finished: true });
  } catch (error) {
    if (signal.aborted && output) stderr.write('Interrupted. To go on, run it again with --resume.\n');
    throw error;
  }
}

function conclude(
  evaluation: Evaluation,
  baseline: Evaluation | undefined,
  options: EvalOptions,
  { stdout, stderr }: Context,
): number {
  const { results, grading } = evaluation;
  const runs = [{ name: options.output ? basename(options.output, '.json') : 'this run', evaluation }];
  const scoreboard = grading && buildScoreboard(runs);
  const comparison = baseline && compare(baseline, evaluation, options.tolerance);
  const sections = (): (string | undefined)[] => [
    options.verbose ? detailsText(results) : undefined,
    options.verbose ? grading && gradesText(attributeGrades(grading, runs)) : undefined,
    summaryText(evaluation),
    scoreboard && scoreboardText(scoreboard, grading),
    comparison && differenceText(comparison),
  ];
  stdout.write(
    options.format === 'json'
      ? toJson(evaluation, { comparison, scoreboard })
      : sections().filter(Boolean).join('\n'),
  );

  if (results.some(({ side_effects }) => side_effects.length > 0)) {
    stderr.write('The gate failed: a review had a side effect.\n');
    return EXIT.gateFailed;
  }
  if (comparison && failsGate(comparison, options, stderr)) return EXIT.gateFailed;
  if (options.grade && scoreboard?.not_graded.length) return EXIT.incomplete;
  return results.every(({ status }) => status === 'complete') ? EXIT.done : EXIT.incomplete;
}
