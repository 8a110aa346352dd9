import { maskSecrets } from '../analysis/secrets/mask.js';
import { estimateTokens, type Prompt } from '../domain/agent.js';
import { pathText, quoted } from '../domain/diff-text.js';
import { ReviewFailure } from '../domain/errors.js';
import type { FileChange } from '../domain/file-change.js';
import { plural, some } from '../domain/text.js';
import type { RecordedJob } from '../review/job.js';
import type { Workspace } from '../review/workspace.js';
import { writeChange, writeDiff } from './change-text.js';
import { createGradeFormat } from './grade-format.js';
import type { BlindFinding, Problem } from './grades.js';
import { whereIs } from './judge.js';

export const GRADER = 'grader';

/** The share of the window that the prompt may fill, so that tool results have room after it. */
const PROMPT_SHARE = 0.45;
const MOST_NAMED_FILES = 50;
const ROUNDS = 15;
/** The analyzers would show which findings are theirs, and skills are instructions for reviewers. */
const WITHHELD_TOOLS = new Set(['run_analyzers', 'load_skill']);

/** Groups the findings of one change by problem, and grades each problem, in one conversation. */
export async function askGrader(
  findings: readonly BlindFinding[],
  workspace: Workspace,
  job: RecordedJob,
): Promise<Problem[]> {
  const { agent, uses } = workspace.engine;
  if (!agent) throw new ReviewFailure('no model is configured');
  const model = agent.modelFor(GRADER, 'large');
  const byId = new Map(findings.map((finding, index) => [`F${index + 1}`, finding]));
  if (!uses.tools) job.notice('The operator file switches tools off, so the grader saw only the diff.');
  const tools = uses.tools ? await workspace.toolbox.toolsFor(GRADER, job) : [];
  const problems = await agent.ask(
    {
      role: GRADER,
      model: model.name,
      prompt: writePrompt(byId, workspace, model.contextWindow, job),
      format: createGradeFormat(byId),
      tools: tools.filter(({ name }) => !WITHHELD_TOOLS.has(name)),
      rounds: ROUNDS,
    },
    job,
  );
  if (job.incomplete) throw new ReviewFailure(job.incomplete);
  return problems;
}

function writePrompt(
  findings: ReadonlyMap<string, BlindFinding>,
  { engine, change, assignment }: Workspace,
  window: number,
  job: RecordedJob,
): Prompt {
  const rules = engine.prompts.text(GRADER);
  const task = ['# The findings (data)', ...[...findings].map(writeFinding)].join('\n\n');
  let room = window * PROMPT_SHARE - estimateTokens(rules + task);
  if (room < 0) throw new ReviewFailure("its findings do not fit the model's window");

  const named = new Set([...findings.values()].map(({ file_path }) => file_path));
  const rank = ({ path }: FileChange): number => Number(!named.has(path));
  const diffs: string[] = [];
  const unshown: string[] = [];
  for (const file of change.files.toSorted((a, b) => rank(a) - rank(b))) {
    const diff = writeDiff(file);
    const tokens = estimateTokens(diff);
    if (tokens > room) unshown.push(pathText(file.path));
    else {
      diffs.push(diff);
      room -= tokens;
    }
  }
  if (unshown.length > 0) {
    job.notice(`The grader's prompt had no room for the diff of ${plural(unshown.length, 'file')}.`);
    diffs.push(`# Changed too, and shown by get_diff (data)\n\n${quoted(some(unshown, MOST_NAMED_FILES))}`);
  }
  return { rules, shared: writeChange(assignment.intent, diffs), task, sharedWithOthers: false };
}

function writeFinding([id, finding]: [string, BlindFinding]): string {
  const text = [whereIs(finding), finding.title, finding.description].filter(Boolean).join('\n');
  return `## ${id}\n${quoted(maskSecrets(text))}`;
}
