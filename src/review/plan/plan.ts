import { describeError } from '../../domain/errors.js';
import type { FileChange } from '../../domain/file-change.js';
import { globMatcher } from '../../domain/globs.js';
import type { ResultStore } from '../../domain/results.js';
import { decision } from '../../domain/trace.js';
import type { AnalyzerTask, Plan } from '../tasks.js';
import type { Workspace } from '../workspace.js';
import { planReviewerTasks } from './reviewer-tasks.js';
import { seatReviewers } from './seats.js';

/** Decides the jobs of a review. With a `store`, what was already answered is not asked again. */
export async function planReview(
  workspace: Workspace,
  store: Pick<ResultStore, 'load'> | undefined,
): Promise<Plan> {
  const { change, engine, assignment, analyses, config } = workspace;
  const wanted = assignment.modelsWithheld ? undefined : engine.agent;
  const agent = config.isIgnoreUnknown ? undefined : wanted;
  // Started first, so that they overlap with the symbol graph; their jobs pick the results up.
  void analyses.claimsOn(change.files.slice(0, 20));
  const { reach, notices } = await readReach(workspace);

  const analyzerTasks = analyses.analyzers.flatMap((analyzer, index): AnalyzerTask[] =>
    analyses.listFiles(analyzer).length > 0
      ? [{ kind: 'analyzer', id: `analyzer-${index}`, name: analyzer.name }]
      : [],
  );
  const seats = agent && change.files.length > 0 ? await seatReviewers(workspace, agent, store) : [];
  const reviewers = planReviewerTasks(seats, workspace);
  return {
    // Analyzers go first, since reviewers are told what they found.
    tasks: [...analyzerTasks, ...reviewers.tasks],
    reused: seats.flatMap(({ reused }) => reused),
    leftOut:
      wanted && !agent
        ? leaveOut(change.files, workspace, "the repository's `never_send` or `ignore` cannot be read")
        : [...reviewers.leftOut, ...(agent ? leaveOutUnsent(workspace) : [])],
    withModels: agent !== undefined,
    reach,
    notices: [...notices, ...reviewers.notices],
    trace: seats.map(({ reviewer, reason }) => ({ ...decision(reviewer.name, reason), job: 'plan' })),
  };
}

/** A repository's own `never_send` is obeyed, but must not be a way round the policy's gate. */
function leaveOutUnsent(workspace: Workspace): Plan['leftOut'] {
  const { config, whole, screen } = workspace;
  if (!config.mayGoUnsent) return [];
  const isExcused = globMatcher(config.mayGoUnsent);
  const files = whole.change.files.filter(({ path }) => screen.hides(path) && !isExcused(path));
  return leaveOut(
    files,
    workspace,
    "`never_send` keeps it from the models, and the operator's policy makes no exception for it",
  );
}

function leaveOut(files: readonly FileChange[], { reviewers }: Workspace, reason: string): Plan['leftOut'] {
  return reviewers.flatMap((reviewer) =>
    reviewer.select(files).map(({ path }) => ({ reviewer: reviewer.name, path, reason })),
  );
}

async function readReach({
  engine,
  whole: { change, comparison },
}: Workspace): Promise<Pick<Plan, 'reach' | 'notices'>> {
  try {
    const reach = await engine.symbols.findReach(change, comparison);
    return { reach, notices: reach?.notices ?? [] };
  } catch (error) {
    return {
      reach: undefined,
      notices: [`Callers outside the diff were not looked up: ${describeError(error)}.`],
    };
  }
}
