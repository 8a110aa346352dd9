import { findingsFormat } from '../agent/findings-format.js';
import { MemoryLedger } from '../agent/memory-ledger.js';
import { estimateTokens } from '../domain/agent.js';
import { ReviewFailure } from '../domain/errors.js';
import type { Claim, Finding } from '../domain/finding.js';
import { LIMITS } from '../domain/limits.js';
import type { Comparison } from '../domain/snapshot.js';
import { plural, some } from '../domain/text.js';
import { Anchorer, resolvePath } from '../review/aggregate/anchor.js';
import type { Engine } from '../review/engine.js';
import { RecordedJob } from '../review/job.js';
import { type Assignment, openWorkspace, type Workspace } from '../review/workspace.js';
import { writeChange, writeDiff } from './change-text.js';
import { type CaseReview, toScored } from './result.js';
import { moveToHead } from './score.js';

const ROLE = 'plain';
const FORMAT = findingsFormat({
  name: ROLE,
  categories: ['correctness', 'security', 'performance', 'test', 'style'],
});

/** The baseline: one prompt with the whole diff, and every finding of the answer as it came. */
export async function reviewPlainly(
  comparison: Comparison,
  assignment: Assignment,
  { engine, signal }: { engine: Engine; signal: AbortSignal },
): Promise<CaseReview> {
  const workspace = await openWorkspace(comparison, assignment, engine);
  const job = new RecordedJob(ROLE, { signal, ledger: new MemoryLedger(engine.budget) });
  const record = { withheld: [], notices: job.notices, trace: job.trace };
  try {
    const placed = placeClaims(await askForClaims(workspace, job), workspace, job);
    if (job.incomplete) throw new ReviewFailure(job.incomplete);
    const findings = placed.map((finding) => toScored(moveToHead(finding, workspace.files)));
    return { ...record, status: 'complete', findings };
  } catch (error) {
    return { ...record, status: 'failed', error: `${job.describeCause(error)}.`, findings: [] };
  } finally {
    await workspace.close();
  }
}

async function askForClaims({ engine, change, assignment }: Workspace, job: RecordedJob): Promise<Claim[]> {
  const { agent, prompts } = engine;
  if (!agent) throw new ReviewFailure('No model is configured');
  const unreviewable = change.skipped.find(({ kind }) => kind === 'could not review');
  if (unreviewable)
    throw new ReviewFailure(`The diff does not fit one prompt: ${unreviewable.path}: ${unreviewable.reason}`);
  const skipped = change.skipped.map(({ path, reason }) => `${path} (${reason})`);
  if (skipped.length > 0) job.notice(`Left out, as in any review: ${some(skipped)}.`);
  if (change.files.length === 0) return [];

  const model = agent.modelFor(ROLE, 'large');
  const prompt = {
    rules: prompts.text(ROLE),
    shared: writeChange(assignment.intent, change.files.map(writeDiff)),
    task: 'Review this pull request.',
    sharedWithOthers: false,
  };
  const needed = estimateTokens(prompt.rules + prompt.shared + prompt.task);
  const room = Math.floor(model.contextWindow * LIMITS.windowShare);
  if (needed > room) {
    throw new ReviewFailure(
      `The diff does not fit one prompt: it needs about ${plural(needed, 'token')}, and ${model.name} has room for ${plural(room, 'token')}`,
    );
  }
  const { claims, unreadable } = await agent.ask(
    { role: ROLE, model: model.name, prompt, format: FORMAT, tools: [], rounds: 1 },
    job,
  );
  if (unreadable.length > 0)
    job.notice(`${plural(unreadable.length, 'malformed finding')} could not be used.`);
  return claims;
}

/** Withholding what cannot be placed is one of the stages that the baseline goes without. */
function placeClaims(claims: readonly Claim[], { files }: Workspace, job: RecordedJob): Finding[] {
  const anchorer = new Anchorer(files);
  return claims.map((claim) => {
    const finding = anchorer.anchor(claim);
    if (!('reason' in finding)) return finding;
    const file_path = resolvePath(claim.file_path, files)?.path ?? claim.file_path;
    job.notice(`The finding at ${file_path}:${claim.line_start} keeps its cited lines: ${finding.reason}.`);
    return { ...finding, file_path };
  });
}
