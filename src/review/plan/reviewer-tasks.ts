import { findSensitiveArea } from '../../analysis/paths.js';
import { estimateTokens } from '../../domain/agent.js';
import type { Allowance } from '../../domain/budget.js';
import { groupBy, sum } from '../../domain/collections.js';
import type { FileChange } from '../../domain/file-change.js';
import { LIMITS } from '../../domain/limits.js';
import { plural } from '../../domain/text.js';
import { reviewerPrompt } from '../prompt-parts/reviewer-prompt.js';
import { sharedContext } from '../prompt-parts/shared-context.js';
import { SURROUNDINGS_SHARE } from '../prompt-parts/surroundings.js';
import { resultKeys } from '../result-keys.js';
import type { Plan, ReviewerTask } from '../tasks.js';
import type { Workspace } from '../workspace.js';
import { affordPrompt, PlanBudget } from './budget.js';
import { type FileSlice, type Split, splitChange } from './parts.js';
import type { Seat } from './seats.js';

type ReviewerPlan = Pick<Plan, 'leftOut' | 'notices'> & { tasks: ReviewerTask[] };

/** One seat's reading of one part. */
interface PlannedJob {
  seat: Seat;
  slices: FileSlice[];
  /** The size of its prompt. */
  tokens: number;
  rounds: number;
  /** It is the security review of a sensitive file, which is the last thing that a short budget gives up. */
  isEssential: boolean;
}

/** A change that has to be split anyway leaves each part this much of the window for its tools. */
const TOOLS_SHARE = 0.06;
/** What reviewers may fill of a budget that is short. The rest is for the editor and the verifier. */
const REVIEWERS_SHARE = 0.85;
const TYPICAL_RESULT_TOKENS = 4000;
const SMALLEST_PART = 2000;

/** Makes the seats' jobs: one each where the change fits, and no more than the budget can pay for. */
export function planReviewerTasks(
  seats: readonly Seat[],
  workspace: Workspace,
  allowance: Allowance,
): ReviewerPlan {
  const { change, engine } = workspace;
  const leftOut: Plan['leftOut'] = [];
  const leaveOut = ({ reviewer }: Seat, files: readonly { path: string }[], reason: string): void =>
    void leftOut.push(...files.map(({ path }) => ({ reviewer: reviewer.name, path, reason })));

  const busy = seats.filter(({ files }) => files.length > 0);
  // No part is so large that the budget cannot have the riskiest read by every seat.
  const affordable = affordPrompt(
    busy.map(({ model }) => model),
    allowance,
  );
  // Seats with one model and the same files get the same parts, and so share a prompt prefix.
  const seatGroups = groupBy(busy, ({ model, files }) =>
    [model.name, ...files.map(({ path }) => path)].join(),
  );
  const wanted = [...seatGroups.values()].flatMap((group) => {
    const [{ model, files }] = group;
    const overhead = measureOverhead(group, workspace);
    const { parts, unfit } = splitToFit(files, { window: model.contextWindow, overhead, affordable });
    for (const seat of group)
      leaveOut(seat, unfit, `it does not fit the model's window of ${model.contextWindow} tokens`);
    return parts.flatMap((slices) => {
      const tokens = overhead + sum(slices.map((slice) => slice.tokens));
      const isSensitive = slices.some(({ path }) => findSensitiveArea(path));
      return group.map((seat): PlannedJob => {
        const isEssential = isSensitive && seat.reviewer.name === 'security';
        return { seat, slices, tokens, rounds: 1, isEssential };
      });
    });
  });
  const position = new Map(change.files.map((file, index) => [file, index]));
  const ranks = new Map(
    wanted.map((job) => [job, Math.min(...job.slices.map(({ file }) => position.get(file) ?? 0))]),
  );
  wanted.sort(
    (a, b) =>
      Number(b.isEssential) - Number(a.isEssential) ||
      (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0) ||
      seats.indexOf(a.seat) - seats.indexOf(b.seat),
  );

  const { jobs, mayRunOut } = fitToBudget(wanted, allowance, leaveOut);
  const toolless = jobs.filter(({ rounds }) => rounds === 1).length;
  const keyFor = resultKeys(workspace);
  return {
    tasks: jobs.map(({ seat: { reviewer, model, tier }, slices, rounds, isEssential }, index) => ({
      kind: 'reviewer',
      id: `${reviewer.name}-${index + 1}`,
      name: reviewer.name,
      model: model.name,
      tier,
      rounds,
      slices: slices.map(({ file, ...slice }) => ({
        ...slice,
        resultKey: keyFor(reviewer, file, model.id),
      })),
      shared: jobs.filter((other) => other.slices === slices).length > 1,
      goesFirst: (isEssential && mayRunOut) || undefined,
    })),
    leftOut,
    notices:
      engine.uses.tools && toolless > 0
        ? [`The budget left no room for tools in ${plural(toolless, 'job')}, which saw only the diff.`]
        : [],
  };
}

/** The tokens besides the diff, in the longest prompt of seats that have one model and the same files. */
function measureOverhead(seats: readonly [Seat, ...Seat[]], workspace: Workspace): number {
  const [{ model, files }] = seats;
  const window = model.contextWindow;
  const reading = { window, files, shared: sharedContext(workspace, files, window) };
  const prompts = seats.map(({ reviewer }) => reviewerPrompt(workspace, reviewer, reading));
  return Math.max(...prompts.map((prompt) => estimateTokens(Object.values(prompt).join())));
}

function splitToFit(
  files: readonly FileChange[],
  { window, overhead, affordable }: Record<'window' | 'overhead' | 'affordable', number>,
): Split {
  const split = (ofWindow: number, ofBudget: number): Split => {
    const byBudget = Math.max(SMALLEST_PART, affordable * ofBudget - overhead);
    return splitChange(
      files,
      Math.floor(Math.min(LIMITS.diffTokens, window * ofWindow - overhead, byBudget)),
    );
  };
  const share = LIMITS.windowShare - SURROUNDINGS_SHARE;
  const whole = split(share, 1);
  return whole.parts.length > 1 ? split(share - TOOLS_SHARE, REVIEWERS_SHARE - SURROUNDINGS_SHARE) : whole;
}

/** Reading every part once comes before any tool call. What is left buys rounds, the riskiest part first. */
function fitToBudget(
  wanted: readonly PlannedJob[],
  allowance: Allowance,
  leaveOut: (seat: Seat, slices: FileSlice[], reason: string) => void,
): { jobs: PlannedJob[]; mayRunOut: boolean } {
  const trial = new PlanBudget(allowance);
  const share = wanted.some(({ seat, tokens }) => trial.take(seat.model, tokens)) ? REVIEWERS_SHARE : 1;
  const planBudget = new PlanBudget(allowance);
  const stopped = new Map<Seat, string | undefined>();
  let allStopped: string | undefined;
  const jobs = wanted.filter(({ seat, slices, tokens, isEssential }) => {
    const reason =
      allStopped ?? stopped.get(seat) ?? planBudget.take(seat.model, tokens, isEssential ? 1 : share);
    stopped.set(seat, reason);
    if (isEssential) allStopped = reason;
    if (reason) leaveOut(seat, slices, reason);
    return !reason;
  });
  for (let round = 1; round < LIMITS.rounds.large; round++) {
    for (const job of jobs) {
      const { seat, tokens, rounds } = job;
      if (rounds < round || rounds === LIMITS.rounds[seat.tier]) continue;
      if (!planBudget.take(seat.model, tokens + round * TYPICAL_RESULT_TOKENS, REVIEWERS_SHARE)) job.rounds++;
    }
  }
  return { jobs, mayRunOut: planBudget.mayRunOut(jobs.map(({ seat }) => seat.model)) };
}
