import { MemoryLedger } from '../agent/memory-ledger.js';
import type { EngineSettings } from '../config/engine-settings.js';
import { groupBy } from '../domain/collections.js';
import { digest } from '../domain/digest.js';
import { ReviewFailure, UsageError } from '../domain/errors.js';
import type { Logger } from '../domain/logger.js';
import { sumUsage } from '../domain/trace.js';
import type { Environment } from '../git/git.js';
import { createEngine } from '../review/create-engine.js';
import { RecordedJob } from '../review/job.js';
import { localAssignment } from '../review/local.js';
import { openWorkspace } from '../review/workspace.js';
import { openCaseChange, openRepository } from './case-change.js';
import type { Case } from './cases.js';
import { askGrader, GRADER } from './grader.js';
import { blindFindings, explainGap, type GradedCase, type Grading, type Problem } from './grades.js';
import { runInParallel } from './in-parallel.js';
import type { Result } from './result.js';
import { digestCase, type EvalSetup } from './run-case.js';
import { explainNoModel } from './setup.js';
import type { Suite } from './suite.js';

export interface GradingPlan {
  settings: EngineSettings;
  env: Environment;
  log: Logger;
  signal: AbortSignal;
  /** How many cases are graded at once. */
  jobs: number;
  /** The grades of an earlier attempt. Those by the same grader that cover a case's findings stand. */
  earlier: Grading | undefined;
  /** Called after each case with all grades so far. */
  onGraded(latest: GradedCase, grading: Grading, total: number): void;
}

/** Grades all results of a case together, whichever run they are from. It rejects only when interrupted. */
export async function gradeResults(
  results: readonly Result[],
  { cases, repos }: Pick<Suite, 'cases' | 'repos'>,
  plan: GradingPlan,
): Promise<Grading> {
  const { settings, env, log, earlier } = plan;
  // The operator's servers could tell the grader what reviewers or people said of the change.
  const operator = { ...settings.operator, mcp_servers: {} };
  const engine = await createEngine({ ...settings, operator }, env, log);
  try {
    if (!engine.agent) throw new UsageError(explainNoModel('--grade'));
    const model = engine.agent.modelFor(GRADER, 'large').name;
    const prompt = digest(engine.prompts.text(GRADER), 8);
    const kept = earlier?.model === model && earlier.prompt === prompt ? earlier.cases : [];
    const subjects = new Map(cases.map((subject) => [digestCase(subject), subject]));
    const slots = [...groupBy(results, (result) => result.digest)].map(([key, runs]) => ({
      runs,
      subject: subjects.get(key),
      graded: kept.find((each) => each.digest === key && explainGap(each, runs) === undefined),
    }));
    const collect = (): Grading => ({ model, prompt, cases: slots.flatMap(({ graded }) => graded ?? []) });

    await runInParallel(slots, plan, async (slot, signal) => {
      if (slot.graded) return;
      slot.graded = await gradeCase(slot.subject, slot.runs, { engine, repos, env, signal });
      plan.onGraded(slot.graded, collect(), slots.length);
    });
    return collect();
  } finally {
    await engine.close();
  }
}

async function gradeCase(
  subject: Case | undefined,
  runs: [Result, ...Result[]],
  { engine, repos, env, signal }: Pick<EvalSetup, 'engine' | 'repos' | 'env' | 'signal'>,
): Promise<GradedCase> {
  const job = new RecordedJob(GRADER, { signal, ledger: new MemoryLedger(engine.budget) });
  const findings = blindFindings(runs);
  const findProblems = async (): Promise<Problem[]> => {
    if (findings.length === 0) return [];
    if (!subject) throw new ReviewFailure('it is not among the cases, or was edited since its review');
    const change = await openCaseChange(subject, await openRepository(subject, repos, env), env);
    try {
      const workspace = await openWorkspace(change.comparison, await localAssignment(change, engine), engine);
      return await askGrader(findings, workspace, job).finally(() => workspace.close());
    } finally {
      await change.close();
    }
  };
  const outcome = await findProblems().then(
    (problems) => ({ problems }),
    (error: unknown) => ({ error: job.describeCause(error), problems: [] }),
  );
  signal.throwIfAborted();
  const [{ id, digest: key }] = runs;
  return { id, digest: key, ...outcome, notices: job.notices, usage: sumUsage(job.trace) };
}
