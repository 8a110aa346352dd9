import { plural } from '../../domain/text.js';
import { isBoundByGate, isGated } from '../../domain/tracking.js';
import { helpText, lessonList, REFUSALS, type Refusal } from '../../render/replies.js';
import { lessonId, mutedRules } from '../learning/lessons.js';
import type { UserComment } from '../ports/conversation.js';
import type { PullRequest } from '../ports/host.js';
import type { LearningStore } from '../ports/store.js';
import type { PullRecord } from '../record.js';
import { requestRun } from '../runs.js';
import { type Command, USAGE } from './parse.js';
import { buildLesson } from './teach.js';
import { castVote } from './vote.js';

/** A host may give a comment's time in whole seconds, by a clock that is not ours. */
const CLOCK_SLACK_MS = 2000;

/** A command's comment, by someone with write access, and where it was made. */
export interface CommandContext {
  store: LearningStore;
  pull: PullRequest;
  comment: UserComment;
  threadFindings: readonly string[];
}

export interface CommandResult {
  /** Markdown. */
  reply?: string;
  failed?: boolean;
  /** A review may now be due. */
  reviews?: boolean;
}

export async function runCommand(command: Command, context: CommandContext): Promise<CommandResult> {
  const { store, pull, comment } = context;
  switch (command.name) {
    case 'help':
      return { reply: helpText(USAGE) };
    case 'mistyped':
      return { reply: `${REFUSALS.mistyped}\n\n${helpText(USAGE)}`, failed: true };
    case 'missed':
    case 'remember': {
      const outcome = (await store.load())?.outcome;
      const { lesson, miss } = buildLesson(
        command,
        { ...comment, ...comment.thread, id: comment.id },
        pull.number,
        outcome,
      );
      await store.teach(lesson, miss);
      return {};
    }
    case 'forget':
      return forget(command.target, context);
    default: {
      let refusal: Refusal | undefined;
      await store.change((record) => void (refusal = apply(command, record, context)));
      const reviews = command.name === 'review' || command.name === 'resume';
      return refusal ? { reply: REFUSALS[refusal], failed: true } : { reviews };
    }
  }
}

function apply(command: Command, record: PullRecord, context: CommandContext): Refusal | undefined {
  const { pull, comment, threadFindings } = context;
  const act = { by: comment.by, at: comment.at };
  switch (command.name) {
    case 'judge':
      return castVote(record, command, act, threadFindings);
    case 'review':
      if (!pull.isOpen) return 'closed';
      if (hasSeenHead(record, context)) record.approvedHead = pull.head;
      requestRun(record, `comment-${comment.id}`, command);
      return undefined;
    case 'override':
      if (!isGated(record.rules)) return 'no gate';
      if (isBoundByGate(act.by, record)) return 'own gate';
      if (!hasSeenHead(record, context)) return 'newer commit';
      record.override = { ...act, reason: command.text, head: pull.head };
      return undefined;
    case 'pause':
    case 'resume':
      if (command.name === 'pause' && isGated(record.rules) && isBoundByGate(act.by, record))
        return 'own gate';
      // Webhooks can arrive out of order.
      if (comment.id < (record.lastSwitch ?? 0)) return undefined;
      record.lastSwitch = comment.id;
      if (command.name === 'resume') record.reviewCount = 0;
      record.paused = command.name === 'pause' ? act : undefined;
      return undefined;
    default:
      return undefined;
  }
}

/** A commit that was pushed after a maintainer spoke is not the one that they meant. */
function hasSeenHead({ run }: PullRecord, { pull, comment }: CommandContext): boolean {
  return !run || (run.head === pull.head && (run.pushedAt ?? 0) <= Date.parse(comment.at) + CLOCK_SLACK_MS);
}

async function forget(target: string | undefined, { store, pull }: CommandContext): Promise<CommandResult> {
  const memory = await store.loadMemory();
  if (!target) return { reply: lessonList(memory.lessons, mutedRules(memory), pull.repository) };
  if (target === 'all') {
    const count = await store.forget(memory.lessons.map(({ id }) => id));
    return { reply: `Forgot ${plural(count, 'lesson')}.` };
  }
  // A dismissed finding's own id does as well as its lesson's.
  const count = await store.forget([target, lessonId(pull.number, target)]);
  return count > 0 ? {} : { reply: REFUSALS['unknown lesson'], failed: true };
}
