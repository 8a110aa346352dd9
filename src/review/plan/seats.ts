import { classifyFile } from '../../analysis/subject.js';
import type { Agent, Model, Tier } from '../../domain/agent.js';
import { groupBy, unique } from '../../domain/collections.js';
import type { FileChange } from '../../domain/file-change.js';
import type { ResultStore } from '../../domain/results.js';
import { plural, some } from '../../domain/text.js';
import { digestTests, fromStoredResult, resultKeys } from '../result-keys.js';
import type { Reviewer } from '../reviewers.js';
import type { Plan } from '../tasks.js';
import type { Workspace } from '../workspace.js';

/** One reviewer's place in a review. */
export interface Seat {
  reviewer: Reviewer;
  tier: Tier;
  model: Model;
  /** What it has yet to read, the riskiest first. */
  files: FileChange[];
  reused: Plan['reused'];
  /** Why it is so, for the trace. */
  reason: string;
}

/** Decides what each reviewer reads, and on which model. What it answered before is not asked again. */
export function seatReviewers(
  workspace: Workspace,
  agent: Agent,
  store: Pick<ResultStore, 'load'> | undefined,
): Promise<Seat[]> {
  const keyFor = resultKeys(workspace);
  const all = workspace.change.files;
  return Promise.all(
    workspace.reviewers.map(async (reviewer): Promise<Seat> => {
      const { name, findHazard } = reviewer;
      const selected = reviewer.select(all);
      const hazards = new Map(selected.map((file) => [file, findHazard?.(file)]));
      const load = async (tier: Tier): ReturnType<ResultStore['load']> =>
        store?.load(selected.map((file) => keyFor(reviewer, file, agent.modelFor(name, tier).id))) ?? [];
      const [byLarge, bySmall] = await Promise.all([load('large'), findHazard && load('small')]);

      const reused: Plan['reused'] = [];
      const files = selected.filter((file, index) => {
        // The large model's answer serves any file, and the small one's only a file with no hazard.
        const stored = byLarge[index] ?? (hazards.get(file) ? undefined : bySmall?.[index]);
        const isCurrent = stored?.every(
          ({ tests }) => tests === undefined || tests === digestTests(workspace.files),
        );
        const claims = isCurrent && stored?.flatMap((part) => fromStoredResult(file, part, workspace.files));
        if (claims) reused.push({ reviewer: name, path: file.path, claims });
        return !claims;
      });
      const risky = files.find((file) => hazards.get(file));
      const tier = findHazard && !risky ? 'small' : 'large';
      const model = agent.modelFor(name, tier);

      const why = risky ? `, since ${risky.path} ${hazards.get(risky)}` : '';
      const reason = [
        selected.length === 0 && 'not seated',
        files.length > 0 && `reads ${plural(files.length, 'file')} on ${model.name}${why}`,
        reused.length > 0 && `has already answered for ${plural(reused.length, 'file')}`,
        ...describeOthers(
          all.filter((file) => !hazards.has(file)),
          name,
          workspace,
        ),
      ];
      return { reviewer, tier, model, files, reused, reason: reason.filter(Boolean).join('; ') };
    }),
  );
}

function describeOthers(
  files: readonly FileChange[],
  reviewer: string,
  { settingsFor }: Workspace,
): string[] {
  const groups = groupBy(
    files.map(({ path }) => path),
    (path) => settingsFor(path).isReviewerOn(reviewer),
  );
  return [...groups].map(([isOn, paths]) =>
    isOn
      ? `not its concern: ${some(paths)} (${unique(paths.map(classifyFile)).join(', ')})`
      : `switched off for ${some(paths)}`,
  );
}
