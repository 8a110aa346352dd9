import { MemoryLedger } from '../../src/agent/memory-ledger.js';
import { type EditorDecision, NO_EARLIER_REVIEWS } from '../../src/domain/editing.js';
import type { Review } from '../../src/domain/report.js';
import type { ResultStore, StoredResult, Verdict } from '../../src/domain/results.js';
import type { LocalChange } from '../../src/git/local.js';
import { aggregate } from '../../src/review/aggregate/aggregate.js';
import { localAssignment } from '../../src/review/local.js';
import { planReview } from '../../src/review/plan/plan.js';
import { runTask } from '../../src/review/run-task.js';
import { openWorkspace } from '../../src/review/workspace.js';
import type { Script } from '../stand-ins/model/index.js';
import type { Rig, Setting } from './rig.js';

/** Reviews one change after another over one store, and tells which roles were asked each time. */
export function pushes(
  rig: Rig,
): (change: LocalChange, script: Script, setting?: Setting) => Promise<Review & { asked: string[] }> {
  const results = new Map<string, StoredResult[]>();
  const verdicts = new Map<string, Verdict>();
  const decisions = new Map<string, EditorDecision>();
  const overviews = new Map<string, string>();
  const store: ResultStore = {
    load: async (keys) => keys.map((key) => results.get(key)),
    save: async (parts) => parts.forEach(({ key, result }) => results.set(key, [result])),
    loadVerdict: async (key) => verdicts.get(key),
    saveVerdict: async (key, verdict) => void verdicts.set(key, verdict),
    loadDecisions: async (keys) => keys.map((key) => decisions.get(key)),
    saveDecision: async (key, decision) => void decisions.set(key, decision),
    loadOverview: async (key) => overviews.get(key),
    saveOverview: async (key, overview) => void overviews.set(key, overview),
  };
  return async (change, script, setting) => {
    Object.assign(rig.model, { script, calls: [] });
    const engine = await rig.engine(setting);
    const workspace = await openWorkspace(change.comparison, await localAssignment(change, engine), engine);
    const run = {
      store,
      signal: new AbortController().signal,
      ledger: new MemoryLedger(workspace.engine.budget),
    };
    const plan = await planReview(workspace, store);
    const done = await Promise.all(plan.tasks.map((task) => runTask(task, plan, workspace, run)));
    const review = await aggregate(workspace, plan, done, run, NO_EARLIER_REVIEWS);
    return { ...review, asked: rig.model.calls.map(({ role }) => role).sort() };
  };
}
