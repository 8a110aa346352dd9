import { z } from 'zod';
import { strictObject } from '../agent/findings-format.js';
import { maskSecrets } from '../analysis/secrets/mask.js';
import type { LoadedConfig } from '../config/load-config.js';
import type { AnswerFormat } from '../domain/agent.js';
import { quoted } from '../domain/diff-text.js';
import { ReviewFailure } from '../domain/errors.js';
import type { Finding } from '../domain/finding.js';
import { clip } from '../domain/text.js';
import type { Outcome, TrackedFinding } from '../domain/tracking.js';
import type { Commits } from '../git/cache.js';
import { prose } from '../render/markdown.js';
import { RecordedJob, type Run } from '../review/job.js';
import { findingPrompt } from '../review/prompt-parts/finding-prompt.js';
import { section } from '../review/prompt-parts/shared-context.js';
import { KEPT_FROM_MODELS } from '../review/screen.js';
import type { Assignment, Workspace } from '../review/workspace.js';
import type { PullContext } from './context.js';
import type { UserComment } from './ports/conversation.js';
import type { HostRepository, PullRequest } from './ports/host.js';
import { buildAssignment } from './prepare-review.js';
import { ensureReply, listFindingIds, readThread, wasAnswered } from './publish/replies.js';

export interface AnswerOptions {
  run: Run;
  loadConfig(commits: Commits): Promise<LoadedConfig>;
  openWorkspace(commits: Commits, assignment: Assignment): Promise<Workspace>;
}

const ROLE = 'answerer';
const ROUNDS = 5;
const MOST_MESSAGES = 10;
const LONGEST = 1500;

const FORMAT: AnswerFormat<string> = {
  name: 'answer',
  schema: strictObject({ answer: { type: 'string' } }),
  read(json) {
    const answer = z.object({ answer: z.string().trim().min(1) }).safeParse(json).data?.answer;
    if (!answer) throw new Error('expected {"answer": "..."}');
    return clip(maskSecrets(answer), LONGEST);
  },
};

/** Answers a question in a finding's thread, once, from the code as it was last reviewed. */
export async function answerQuestion(
  { number, repository, conversation, store }: PullContext,
  comment: UserComment,
  options: AnswerOptions,
): Promise<void> {
  const [record, thread] = await Promise.all([store.load(), readThread(conversation, comment)]);
  const finding = record?.findings.find(({ id }) => id === listFindingIds(thread)[0]);
  if (!finding || !record?.outcome || (await wasAnswered(conversation, comment))) return;

  const [pull, policy] = await Promise.all([
    repository.getPull(number),
    repository.getBranchHead(repository.facts.defaultBranch),
  ]);
  const commits = { ...(await findReviewedCommits(finding, record.outcome, pull, repository)), policy };
  const assignment = await buildAssignment(repository, pull, await options.loadConfig(commits));
  // The first comment is the finding itself, which the prompt holds already.
  const messages = [...thread.slice(1).filter(({ id }) => id < comment.id), comment];
  const workspace = await options.openWorkspace(commits, assignment);
  const answer = await askModel(finding, messages, workspace, options.run)
    .catch((error: unknown) => {
      if (!(error instanceof ReviewFailure)) throw error;
      return `This could not be answered: ${error.message}.`;
    })
    .finally(() => workspace.close());
  await ensureReply({ conversation, store }, comment, prose(answer));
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

async function askModel(
  finding: Finding,
  thread: readonly Pick<UserComment, 'by' | 'body'>[],
  workspace: Workspace,
  run: Run,
): Promise<string> {
  const { agent } = workspace.engine;
  if (!agent) throw new ReviewFailure('the worker that took this question has no model configured');
  if (workspace.config.isIgnoreUnknown)
    throw new ReviewFailure("the repository's `never_send` or `ignore` cannot be read");
  if (!workspace.screen.shows(finding)) throw new ReviewFailure(KEPT_FROM_MODELS);
  const file = workspace.files.get(finding.file_path);
  if (!file) return 'This code is no longer part of the pull request.';
  const job = new RecordedJob(ROLE, run);
  const model = agent.modelFor(ROLE, 'large');
  const messages = thread
    .slice(-MOST_MESSAGES)
    .map(({ by, body }) => `${by}:\n${quoted(clip(maskSecrets(body), LONGEST))}`);
  const conversation = section('The thread (data)', messages.join('\n'));
  const prompt = findingPrompt(ROLE, workspace, file, finding, model.contextWindow, conversation);
  const tools = workspace.engine.uses.tools ? await workspace.toolbox.toolsFor(ROLE, job) : [];
  return agent.ask({ role: ROLE, model: model.name, prompt, format: FORMAT, tools, rounds: ROUNDS }, job);
}
