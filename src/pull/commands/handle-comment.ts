import { unique } from '../../domain/collections.js';
import { describeError, Refused, RetryLater, UsageError } from '../../domain/errors.js';
import type { Logger } from '../../domain/logger.js';
import { paragraphs } from '../../render/markdown.js';
import { REFUSALS } from '../../render/replies.js';
import type { PullContext } from '../context.js';
import type { UserComment } from '../ports/conversation.js';
import type { LearningStore } from '../ports/store.js';
import { ensureReply, listFindingIds, readThread } from '../publish/replies.js';
import { blankRecord } from '../runs.js';
import { type Command, parseCommands } from './parse.js';
import { type CommandContext, type CommandResult, runCommand } from './run.js';
import { admitTalk, classifyTalk, isWorthReading } from './talk.js';

/** The work that a comment can lead to, which is done later. */
export interface FollowUps {
  review(): Promise<void>;
  publish(): Promise<void>;
  /** Absent when there is no model to answer with. */
  answer?: (comment: UserComment) => Promise<void>;
  log: Logger;
}

/** Acts on a comment's commands, or else has it answered, if its writer has write access. */
export async function handleComment(
  context: PullContext<LearningStore>,
  comment: UserComment,
  followUps: FollowUps,
): Promise<void> {
  const { number, repository, conversation, store } = context;
  if (parseCommands(comment.body).length === 0) return handleTalk(context, comment, followUps);
  if (!(await repository.hasWriteAccess(comment.by))) return;
  if (comment.isEdited) return acknowledge(context, comment, [{ failed: true, reply: REFUSALS.edited }]);

  const threadFindings = listFindingIds(await readThread(conversation, comment));
  const pull = await repository.getPull(number);
  const record = await store.note(() => undefined, blankRecord(pull.author));
  const known = { ids: record?.findings.map(({ id }) => id) ?? [], isInThread: threadFindings.length > 0 };
  const results = await runOnce(parseCommands(comment.body, known), {
    ...context,
    pull,
    comment,
    threadFindings,
  });
  await (results.some(({ reviews }) => reviews) ? followUps.review() : followUps.publish());
  await acknowledge(context, comment, results).catch((error: unknown) => {
    if (!(error instanceof Refused)) throw error;
    followUps.log.warn(
      { cause: describeError(error) },
      'a command was obeyed, but could not be acknowledged',
    );
  });
}

/**
 * On a host whose comments are read and not sent, handles those since a time that have not been handled. One
 * that fails does not hold up the rest: it is left for the next reading, and its error is thrown at the end.
 * False when one has to wait for the operator to mend the set-up.
 */
export async function handleNewComments(
  context: PullContext<LearningStore>,
  since: number,
  followUps: FollowUps,
): Promise<boolean> {
  const { conversation, store } = context;
  const recent = (await conversation.listUserComments?.())?.filter(({ at }) => Date.parse(at) >= since) ?? [];
  const handled = new Set((await store.load())?.handledComments);
  const failures: unknown[] = [];
  for (const comment of recent.filter(({ id }) => !handled.has(id))) {
    try {
      await handleComment(context, comment, followUps);
    } catch (error) {
      if (error instanceof RetryLater) throw error;
      // Trying again at once would not mend the set-up, and would hold up the pull request's next push.
      if (error instanceof UsageError)
        followUps.log.warn({ cause: error.message }, 'a comment was left for later');
      else failures.push(error);
      continue;
    }
    handled.add(comment.id);
    const ids = recent.map(({ id }) => id).filter((id) => handled.has(id));
    await store.note((record) => void (record.handledComments = ids));
  }
  if (failures.length > 0) throw failures[0];
  return recent.every(({ id }) => handled.has(id));
}

/** The job is run again if the acknowledgement has to wait, and by then `forget all` would forget more. */
async function runOnce(commands: readonly Command[], context: CommandContext): Promise<CommandResult[]> {
  const journal = context.store.openJournal(context.comment.id);
  const kept = await journal.recall('responses');
  if (kept) return JSON.parse(kept) as CommandResult[];
  const results: CommandResult[] = [];
  for (const command of commands) results.push(await runCommand(command, context));
  await journal.keep('responses', JSON.stringify(results));
  return results;
}

async function acknowledge(
  context: PullContext,
  comment: UserComment,
  results: readonly CommandResult[],
): Promise<void> {
  if (await context.repository.isShadowed?.(Date.parse(comment.at))) return;
  const understood = results.some(({ reviews }) => reviews) ? 'eyes' : '+1';
  await context.conversation.react(comment, results.some(({ failed }) => failed) ? 'confused' : understood);
  const text = paragraphs(unique(results.map(({ reply }) => reply)));
  if (text) await ensureReply(context, comment, text);
}

/** Passes a comment on to be answered. One that is past a cap gets a reaction, to which no bot replies. */
async function handleTalk(context: PullContext, comment: UserComment, { answer }: FollowUps): Promise<void> {
  const { number, repository, conversation, store } = context;
  const talk = answer && classifyTalk(comment.body, await conversation.getBotLogin());
  if (!talk || (talk !== 'mention' && !comment.thread) || !(await repository.hasWriteAccess(comment.by)))
    return;
  const findingIds = listFindingIds(await readThread(conversation, comment));
  if (talk !== 'mention' && findingIds.length === 0) return;
  const record = (await store.load()) ?? blankRecord((await repository.getPull(number)).author);
  if (talk === 'remark' && !isWorthReading(record, findingIds)) return;

  let isAdmitted = false;
  await store.note((latest) => void (isAdmitted = admitTalk(latest, comment, talk)), record);
  if (isAdmitted) return answer(comment);
  await conversation.react(comment, 'confused').catch((error: unknown) => {
    if (!(error instanceof Refused)) throw error;
  });
}
