import type { LoadedConfig } from '../config/load-config.js';
import type { OperatorConfig } from '../config/operator.js';
import { ReviewFailure } from '../domain/errors.js';
import { listOpenFindings, type Outcome, type TrackedFinding } from '../domain/tracking.js';
import type { Commits } from '../git/cache.js';
import { paragraphs, prose } from '../render/markdown.js';
import { quoteQuestion, UNANSWERED } from '../render/replies.js';
import type { Run } from '../review/job.js';
import type { Assignment, Workspace } from '../review/workspace.js';
import { type Asker, askAnswerer, type Message } from './answers/answerer.js';
import { concede } from './answers/concede.js';
import type { PullContext } from './context.js';
import type { ThreadComment, UserComment } from './ports/conversation.js';
import type { HostRepository, PullRequest } from './ports/host.js';
import { buildAssignment, mayModelsRead } from './prepare-review.js';
import { ensureReply, listFindingIds, readThread, wasAnswered } from './publish/replies.js';
import type { PullRecord } from './record.js';

export interface AnswerOptions {
  run: Run;
  outsiders: OperatorConfig['outsiders'];
  loadConfig(commits: Commits): Promise<LoadedConfig>;
  openWorkspace(commits: Commits, assignment: Assignment): Promise<Workspace>;
}

interface Question {
  comment: UserComment;
  /** The thread up to the comment, which is the last. */
  messages: Message[];
  /** Empty when it is about the change as a whole. */
  findings: TrackedFinding[];
  record: PullRecord;
}

/** Answers a comment once, from the code. It may withdraw a finding, so the record is to be published after it. */
export async function answerQuestion(
  context: PullContext,
  comment: UserComment,
  options: AnswerOptions,
): Promise<void> {
  const { conversation, store } = context;
  const [record, thread] = await Promise.all([store.load(), readThread(conversation, comment)]);
  if (!record || (await wasAnswered(conversation, comment))) return;

  // A thread that starts with a finding need not repeat it, since the prompt holds it already.
  const earlier = thread.slice(listFindingIds(thread).length > 0 ? 1 : 0).filter(({ id }) => id < comment.id);
  const findings = findSubject(record, thread, comment);
  const question = { comment, messages: [...earlier, comment], findings, record };
  const answer = await writeAnswer(context, question, options).catch((error: unknown) => {
    if (!(error instanceof ReviewFailure)) throw error;
    return prose(`This could not be answered: ${error.message}.`);
  });
  if (answer)
    await ensureReply(context, comment, paragraphs([!comment.thread && quoteQuestion(comment), answer]));
}

/** The findings of the comment's thread. Elsewhere, the one finding whose id it gives. */
function findSubject(
  { findings }: PullRecord,
  thread: readonly ThreadComment[],
  { body }: UserComment,
): TrackedFinding[] {
  const ids = listFindingIds(thread);
  if (ids.length > 0) return ids.flatMap((id) => findings.filter((finding) => finding.id === id));
  const named = findings.filter(({ id }) => body.toLowerCase().includes(id));
  return named.length === 1 ? named : [];
}

/** Markdown. Undefined when the comment needs no answer. */
async function writeAnswer(
  context: PullContext,
  question: Question,
  options: AnswerOptions,
): Promise<string | undefined> {
  const { number, repository } = context;
  const { record, findings } = question;
  const [pull, policy] = await Promise.all([
    repository.getPull(number),
    repository.getBranchHead(repository.facts.defaultBranch),
  ]);
  const [finding] = findings;
  const range =
    finding && record.outcome
      ? await findReviewedCommits(finding, record.outcome, pull, repository)
      : await findPresentCommits(record.outcome, pull, repository);
  const commits = { ...range, policy };
  const assignment = await buildAssignment(repository, pull, await options.loadConfig(commits));
  // To ask about a finding is to ask for a model to read its code. A mention may be about anything.
  if (!finding && !mayModelsRead(assignment, options.outsiders, record, commits.head))
    return UNANSWERED.outsider;

  const workspace = await options.openWorkspace(commits, assignment);
  try {
    const { agent } = workspace.engine;
    if (!agent) throw new ReviewFailure('the worker that took this question has no model configured');
    if (workspace.config.isIgnoreUnknown)
      throw new ReviewFailure("the repository's `never_send` or `ignore` cannot be read");
    return await ask(context, question, { agent, workspace, run: options.run });
  } finally {
    await workspace.close();
  }
}

async function ask(context: PullContext, question: Question, asker: Asker): Promise<string | undefined> {
  const { comment, messages, findings, record } = question;
  const [finding] = findings;
  const { screen, files } = asker.workspace;
  // People quote the code that a thread stands on, and a suggested change is a copy of it.
  const standsOnHidden = comment.thread?.path !== undefined && screen.hides(comment.thread.path);
  if (standsOnHidden || (finding && !screen.shows(finding))) return UNANSWERED.hidden;
  if (!finding) {
    const subject = { findings: listOpenFindings(record), thread: comment.thread };
    const { text } = await askAnswerer(asker, subject, messages);
    return text && prose(text);
  }
  const file = files.get(finding.file_path);
  if (!file) return UNANSWERED.gone;
  const { text, concedes } = await askAnswerer(asker, { finding, file }, messages);
  if (!text) return undefined;
  return paragraphs([
    prose(text),
    concedes && (await concede(context, { ...question, answer: text }, asker)),
  ]);
}

/** A review that failed before it had the code has no base, so the finding's own commits stand in. */
async function findReviewedCommits(
  { side, commit, firstSeen }: TrackedFinding,
  { status, base, head }: Outcome,
  pull: PullRequest,
  repository: HostRepository,
): Promise<Pick<Commits, 'base' | 'head'>> {
  if (status !== 'failed' || base !== head) return { base, head };
  if (side === 'base') return { base: firstSeen.base, head: firstSeen.head };
  return {
    base: (await repository.findMergeBase({ ...pull, head: commit })) ?? firstSeen.base,
    head: commit,
  };
}

/** Once a pull request is merged, only its last review knows where it branched off. */
async function findPresentCommits(
  outcome: Outcome | undefined,
  pull: PullRequest,
  repository: HostRepository,
): Promise<Pick<Commits, 'base' | 'head'>> {
  const { head } = pull;
  const base =
    outcome?.head === head && outcome.base !== head ? outcome.base : await repository.findMergeBase(pull);
  if (!base) throw new ReviewFailure(`this change and ${pull.baseBranch} have no common ancestor`);
  return { base, head };
}
