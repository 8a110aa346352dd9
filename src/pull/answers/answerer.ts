import { z } from 'zod';
import { strictObject } from '../../agent/findings-format.js';
import { maskSecrets } from '../../analysis/secrets/mask.js';
import type { Agent, AnswerFormat, Prompt } from '../../domain/agent.js';
import { diffText, quoted } from '../../domain/diff-text.js';
import { buildHunks, type FileChange } from '../../domain/file-change.js';
import type { Finding } from '../../domain/finding.js';
import { clip, oneLine } from '../../domain/text.js';
import { RecordedJob, type Run } from '../../review/job.js';
import { describePlace, findingPrompt, showAround } from '../../review/prompt-parts/finding-prompt.js';
import { joinSections, roomFor, section, sharedContext } from '../../review/prompt-parts/shared-context.js';
import type { Workspace } from '../../review/workspace.js';
import type { UserComment } from '../ports/conversation.js';

const ROLE = 'answerer';
const ROUNDS = 5;
const MOST_MESSAGES = 10;
const LONGEST = 1500;
const LONGEST_DIFF = 60_000;
const MOST_FINDINGS = 30;
const LINES_AROUND = { change: 5, comment: 30 };

/** What a model needs to be asked about a pull request's code. */
export interface Asker {
  agent: Agent;
  workspace: Workspace;
  run: Run;
}

/** One finding, or the change as a whole with its open findings, and the line that the comment stands on. */
export type Subject =
  { finding: Finding; file: FileChange } | { findings: readonly Finding[]; thread: UserComment['thread'] };

export type Message = Pick<UserComment, 'by' | 'body'>;

export interface Answer {
  /** Undefined when the message needs none. */
  text: string | undefined;
  /** The model holds the finding to be wrong. */
  concedes: boolean;
}

const answerSchema = z.object({ answer: z.string().trim().nullable(), concedes: z.boolean().catch(false) });

const FORMAT: AnswerFormat<Answer> = {
  name: 'answer',
  schema: strictObject({ answer: { type: ['string', 'null'] }, concedes: { type: 'boolean' } }),
  read(json) {
    const { answer, concedes = false } = answerSchema.safeParse(json).data ?? {};
    if (answer === undefined || (concedes && !answer))
      throw new Error('expected {"answer": "...", "concedes": true | false}');
    return { text: answer ? clip(maskSecrets(answer), LONGEST) : undefined, concedes };
  },
};

/** Has the last of `messages` answered. */
export async function askAnswerer(
  { agent, workspace, run }: Asker,
  subject: Subject,
  messages: readonly Message[],
): Promise<Answer> {
  const job = new RecordedJob(ROLE, run);
  const model = agent.modelFor(ROLE, 'large');
  const said = messages
    .slice(-MOST_MESSAGES)
    .map(({ by, body }) => `${by}:\n${quoted(clip(maskSecrets(body), LONGEST))}`)
    .join('\n');
  const thread = section('The thread (data)', said);
  const prompt =
    'finding' in subject
      ? findingPrompt(ROLE, workspace, subject.file, subject.finding, model.contextWindow, thread)
      : buildChangePrompt(workspace, subject, model.contextWindow, thread);
  const tools = workspace.engine.uses.tools ? await workspace.toolbox.toolsFor(ROLE, job) : [];
  return agent.ask({ role: ROLE, model: model.name, prompt, format: FORMAT, tools, rounds: ROUNDS }, job);
}

/** It holds only files that reviewers may read: as many as fit, and first those that the thread names. */
function buildChangePrompt(
  workspace: Workspace,
  { findings, thread }: Extract<Subject, { findings: unknown }>,
  window: number,
  said: string,
): Prompt {
  const { files } = workspace.change;
  const isNamed = ({ path }: FileChange): boolean =>
    path === thread?.path || said.includes(path.slice(path.lastIndexOf('/') + 1));
  let left = Math.min(roomFor(0.3, window), LONGEST_DIFF);
  const shown = new Map<FileChange, string>();
  for (const file of files.toSorted((a, b) => Number(isNamed(b)) - Number(isNamed(a)))) {
    const diff = diffText(file, buildHunks(file, LINES_AROUND.change));
    if (diff.length > left) continue;
    shown.set(file, diff);
    left -= diff.length;
  }
  const open = findings
    .filter((each) => workspace.screen.shows(each) && files.some(({ path }) => path === each.file_path))
    .slice(0, MOST_FINDINGS)
    .map((each) => `- ${each.id}, ${describePlace(each)}: ${clip(oneLine(each.description), 300)}`);
  const commented = files.find(({ path }) => path === thread?.path);
  const around =
    commented && thread?.line
      ? showAround(commented, { line_start: thread.line, side: 'head' }, LINES_AROUND.comment)
      : '';
  return {
    rules: workspace.engine.prompts.text(ROLE),
    shared: joinSections([
      sharedContext(workspace, [...shown.keys()], window),
      section('The change (data)', [...shown.values()].join('\n\n')),
    ]),
    task: joinSections([
      section('Your open findings (data)', open.join('\n')),
      section(`The thread stands on line ${thread?.line} here (data)`, clip(around, roomFor(0.1, window))),
      said,
    ]),
    sharedWithOthers: false,
  };
}
