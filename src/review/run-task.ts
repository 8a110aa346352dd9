import type { Model } from '../domain/agent.js';
import { groupBy, unique } from '../domain/collections.js';
import { ReviewFailure } from '../domain/errors.js';
import type { Claim } from '../domain/finding.js';
import { LIMITS } from '../domain/limits.js';
import { clip, plural, some } from '../domain/text.js';
import { resolvePath } from './aggregate/anchor.js';
import { RecordedJob, type Run } from './job.js';
import { ensurePartText } from './prompt-parts/part-text.js';
import { guidanceCutFrom, reviewerPrompt } from './prompt-parts/reviewer-prompt.js';
import { resultKeys, toStoredResult } from './result-keys.js';
import { reviewerFormat } from './reviewer-answer.js';
import { askOnceCached } from './shared-prefix.js';
import type { AnalyzerTask, Plan, ReviewerTask, Task, TaskResult } from './tasks.js';
import { spendInTurn } from './turns.js';
import type { Workspace } from './workspace.js';

/** Never rejects: a job that fails says why in its result, and the rest of the review goes on. */
export async function runTask(task: Task, plan: Plan, workspace: Workspace, run: Run): Promise<TaskResult> {
  const job = new RecordedJob(task.id, run);
  const result = (claims: Claim[], failure: string | undefined, answered: boolean): TaskResult => ({
    taskId: task.id,
    claims,
    failure,
    answered,
    notices: job.notices,
    trace: job.finish(task.name, failure ?? 'ok'),
  });
  const turns = { plan, board: run.board, longestWaitMs: workspace.engine.deadlineMs / 2 };
  try {
    const claims =
      task.kind === 'analyzer'
        ? await analyze(task, workspace, job)
        : await spendInTurn(task, job, turns, () => review(task, plan, workspace, job, run));
    return result(claims, job.incomplete, true);
  } catch (error) {
    return result([], job.describeCause(error), false);
  }
}

async function analyze(task: AnalyzerTask, { analyses }: Workspace, job: RecordedJob): Promise<Claim[]> {
  const analyzer = analyses.analyzers.find((_, index) => task.id === `analyzer-${index}`);
  if (analyzer?.name !== task.name) throw new ReviewFailure('this worker does not have it');
  const results = await analyses.run(analyzer, analyses.listFiles(analyzer));
  const describe = (kind: 'problem' | 'caveat'): string[] =>
    [...groupBy(results, (result) => result[kind])].flatMap(([cause, files]) => {
      const where = analyzer.readsEverything
        ? { problem: 'results: ', caveat: '' }[kind]
        : `${some(files.map(({ path }) => path))}: `;
      return cause ? [where + cause.replace(/\.$/, '')] : [];
    });
  for (const caveat of describe('caveat')) job.notice(`The ${task.name} analyzer left out ${caveat}.`);
  const problems = describe('problem');
  if (problems.length > 0) job.markIncomplete(problems.join('; '));
  return results.flatMap(({ claims }) => claims);
}

async function review(
  task: ReviewerTask,
  plan: Plan,
  workspace: Workspace,
  job: RecordedJob,
  { store, board }: Run,
): Promise<Claim[]> {
  const { agent, uses, cacheWaitMs } = workspace.engine;
  const reviewer = workspace.reviewers.find(({ name }) => name === task.name);
  if (!agent || !reviewer) throw new ReviewFailure('the worker that took this job has no model configured');
  const slices = task.slices.flatMap((slice) => {
    const file = workspace.files.get(slice.path);
    return file ? [{ ...slice, file }] : [];
  });
  const files = unique(slices.map(({ file }) => file));
  const { tier = 'large', rounds = LIMITS.rounds[tier] } = task;
  const model = agent.modelFor(task.name, tier);
  const window = model.contextWindow;
  const [shared, tools] = await Promise.all([
    ensurePartText(workspace, task, plan, { slices, window }),
    uses.tools && rounds > 1 ? workspace.toolbox.toolsFor(task.name, job) : [],
  ]);

  for (const path of guidanceCutFrom(workspace, reviewer, { window, files }))
    job.notice(`${path} was cut short to fit the model's window.`);
  const toolRounds = tools.length > 0 ? rounds - 1 : 0;
  const prompt = {
    ...reviewerPrompt(workspace, reviewer, { window, files, shared, toolRounds }),
    sharedWithOthers: task.shared,
  };
  let fallback: Model | undefined;
  const question = {
    role: task.name,
    model: task.model,
    prompt,
    format: reviewerFormat(reviewer, workspace.files),
    tools,
    rounds,
    onFallback: (model: Model): void => void (fallback = model),
  };
  const answer = await askOnceCached(agent, question, job, { model, board, longestWaitMs: cacheWaitMs });
  const [unreadable] = answer.unreadable;
  if (unreadable)
    job.markIncomplete(
      `${plural(answer.unreadable.length, 'malformed finding')} could not be read, such as ${clip(unreadable.problem, 200)}`,
    );

  const claims = answer.claims.map((claim) => ({
    ...claim,
    file_path: resolvePath(claim.file_path, workspace.files)?.path ?? claim.file_path,
  }));
  if (store && !job.incomplete) {
    // A claim about a file that this job did not read is kept with the first file, so that reuse does not lose it.
    const bySlice = groupBy(
      claims,
      (claim) => slices.find(({ path }) => path === claim.file_path) ?? slices[0],
    );
    const keyFor = resultKeys(workspace);
    await store.save(
      slices.map((slice) => ({
        key: fallback ? keyFor(reviewer, slice.file, fallback.id) : slice.resultKey,
        part: slice.part,
        result: toStoredResult(slice.file, bySlice.get(slice) ?? [], workspace.files),
      })),
    );
  }
  return claims;
}
