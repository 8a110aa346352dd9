import type { Agent, Model } from '../../domain/agent.js';
import { digest } from '../../domain/digest.js';
import type { EditorDecision } from '../../domain/editing.js';
import { ReviewFailure, UnusableAnswer } from '../../domain/errors.js';
import type { FileChange } from '../../domain/file-change.js';
import type { Finding } from '../../domain/finding.js';
import { clip, oneLine, plural } from '../../domain/text.js';
import { decision as decided } from '../../domain/trace.js';
import { editorFormat } from '../editor/answer-format.js';
import { applyDecisions } from '../editor/apply.js';
import { leaveUnedited, readDecisions } from '../editor/decisions.js';
import { buildEditorPrompt } from '../editor/prompt.js';
import { type EditorTask, prepareEditorTask } from '../editor/task.js';
import type { RecordedJob } from '../job.js';
import { changeDigest } from '../result-keys.js';
import { isFromModel, type Pass, type PassContext } from './pass.js';

const ROLE = 'editor';

interface Edited {
  decisions: Map<Finding, EditorDecision>;
  /** Empty when the editor was asked for one, and gave none. */
  overview: string | undefined;
}

/** Joins findings with one cause, sorts them into comments and notes, and writes the overview, in one call. */
export const editFindings: Pass = async (findings, context) => {
  const { workspace, run, earlier } = context;
  const { engine, config, change, assignment } = workspace;
  if (!engine.agent || !engine.uses.editor || !context.modelsAnswered) return findings;

  let author = engine.agent.modelFor(ROLE, 'large');
  const version = (): unknown[] => [author.id, engine.prompts.text(ROLE), config.language];
  const keyFor = ({ id, description, severity }: Finding): string =>
    digest([version(), id, description, severity]);
  const overviewKey = (): string =>
    digest([version(), change.files.map(changeDigest), assignment.intent.title]);
  const [stored, storedOverview] = await Promise.all([
    run.store?.loadDecisions(findings.map(keyFor)),
    config.overview ? run.store?.loadOverview(overviewKey()) : '',
  ]);
  const { task, settled } = prepareEditorTask(findings, stored ?? [], context);
  const wantsOverview = storedOverview === undefined;
  if (findings.length === 0 && !wantsOverview) {
    if (storedOverview) context.setOverview(storedOverview);
    return findings;
  }

  const job = context.startJob(ROLE);
  const fresh = await askEditor(
    engine.agent,
    task,
    wantsOverview,
    job,
    context,
    (fallback) => (author = fallback),
  );
  await Promise.all([
    ...[...fresh.decisions].map(([finding, decision]) => run.store?.saveDecision(keyFor(finding), decision)),
    fresh.overview !== undefined && run.store?.saveOverview(overviewKey(), fresh.overview),
  ]);
  const overview = storedOverview || fresh.overview || (config.overview && earlier.overview);
  if (overview) context.setOverview(overview);

  return applyDecisions(
    findings,
    new Map([...settled, ...fresh.decisions]),
    {
      isProtected: task.isProtected,
      isPosted: (finding) => task.findState(finding) !== undefined,
      isFromModel: ({ sources }) => sources.some((source) => isFromModel(source, workspace)),
      findMinSeverity: ({ file_path }) => workspace.settingsFor(file_path).minSeverity,
    },
    ({ id, title, description }, outcome) =>
      job.record(decided(`${id} "${clip(oneLine(title ?? description), 80)}"`, outcome)),
  );
};

/** Never rejects. After an outage or at a cap it gives no decisions, so the next review asks again. */
async function askEditor(
  agent: Agent,
  task: EditorTask,
  wantsOverview: boolean,
  job: RecordedJob,
  context: PassContext,
  onFallback: (model: Model) => void,
): Promise<Edited> {
  const { workspace, earlier } = context;
  const hasFindings = task.findings.length > 0;
  if (!hasFindings && !wantsOverview) {
    job.finish(ROLE, 'its decisions were stored');
    return { decisions: new Map(), overview: undefined };
  }
  const model = agent.modelFor(ROLE, hasFindings ? 'large' : 'small');
  const { prompt, shown } = buildEditorPrompt(
    workspace,
    {
      ...task,
      files: selectFiles(context, wantsOverview),
      wantsOverview,
      earlierOverview: earlier.overview,
    },
    model.contextWindow,
  );
  const unseen = task.findings.filter((finding) => !shown.includes(finding));
  const noRoom = unseen.map(
    (finding) => [finding, leaveUnedited(finding, 'the editor had no room for it')] as const,
  );
  if (unseen.length > 0)
    job.notice(
      `The editor had no room for ${plural(unseen.length, 'finding')}, which stand as they were raised.`,
    );

  try {
    const format = editorFormat(shown.length > 0);
    const answer = await agent.ask(
      { role: ROLE, model: model.name, prompt, format, tools: [], rounds: 1, onFallback },
      job,
    );
    if (job.incomplete) throw new ReviewFailure(job.incomplete);
    job.finish(ROLE, 'ok');
    return {
      decisions: new Map([...readDecisions(answer.problems, { ...task, findings: shown }), ...noRoom]),
      overview: wantsOverview ? (answer.overview ?? '') : undefined,
    };
  } catch (error) {
    const cause = job.describeCause(error);
    job.notice(
      hasFindings
        ? `The findings stand as they were raised, since the editor failed: ${cause}.`
        : `No overview was written: ${cause}.`,
    );
    job.finish(ROLE, cause);
    // A model that cannot edit would fail again at each push, and be paid each time.
    if (!(error instanceof UnusableAnswer)) return { decisions: new Map(), overview: undefined };
    return {
      decisions: new Map(task.findings.map((finding) => [finding, leaveUnedited(finding, cause)])),
      overview: wantsOverview ? '' : undefined,
    };
  }
}

/** What the reviewers read this time. A first overview also needs what they had read before. */
function selectFiles({ plan, workspace, earlier }: PassContext, wantsOverview: boolean): FileChange[] {
  const read = [
    ...plan.tasks.flatMap((task) => (task.kind === 'reviewer' ? task.slices : [])),
    ...(wantsOverview && !earlier.overview ? plan.reused : []),
  ];
  const paths = new Set(read.map(({ path }) => path));
  return workspace.change.files.filter(({ path }) => paths.has(path));
}
