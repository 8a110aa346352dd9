import { isCritical } from '../../domain/finding.js';
import { plural } from '../../domain/text.js';
import { type Authored, isGated } from '../../domain/tracking.js';
import { helpText, lessonList, REFUSALS } from '../../render/replies.js';
import type { PullContext } from '../context.js';
import type { AuditEntry } from '../learning/audit.js';
import { lessonId, mutedRules } from '../learning/lessons.js';
import { followPolicy, identify, refuseOwnGate, refuseReserved } from '../permissions.js';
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
export interface CommandContext extends PullContext<LearningStore> {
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
      return forget(command, context);
    default: {
      const actor = (await mayBeReserved(command, store))
        ? await identify(context, comment.by)
        : { by: comment.by };
      let refusal: string | undefined;
      await store.change((record) => {
        followPolicy(record, context);
        refusal = apply(command, { ...actor, at: comment.at }, record, context);
      });
      const reviews = command.name === 'review' || command.name === 'resume';
      return refusal ? { reply: refusal, failed: true } : { reviews };
    }
  }
}

async function mayBeReserved(command: Command, store: LearningStore): Promise<boolean> {
  if (command.name !== 'judge') return command.name === 'override';
  return command.state !== 'accepted' && ((await store.load())?.findings.some(isCritical) ?? false);
}

/** Edits the record, or else gives the reply that says why not. */
function apply(
  command: Command,
  act: Authored,
  record: PullRecord,
  context: CommandContext,
): string | undefined {
  const { pull, comment, threadFindings } = context;
  switch (command.name) {
    case 'judge':
      return castVote(record, command, act, threadFindings);
    case 'review':
      if (!pull.isOpen) return REFUSALS.closed;
      if (hasSeenHead(record, context)) record.approvedHead = pull.head;
      requestRun(record, `comment-${comment.id}`, command);
      return undefined;
    case 'override': {
      if (!isGated(record.rules)) return REFUSALS['no gate'];
      const refusal = refuseReserved(act, 'override the check', record.rules) ?? refuseOwnGate(act, record);
      if (refusal) return refusal;
      if (!hasSeenHead(record, context)) return REFUSALS['newer commit'];
      record.override = { ...act, reason: command.text, head: pull.head };
      return undefined;
    }
    case 'pause':
    case 'resume': {
      const refusal = command.name === 'pause' ? refusePause(act, record, context) : undefined;
      if (refusal) return refusal;
      // Webhooks can arrive out of order.
      if (comment.id < (record.lastSwitch ?? 0)) return undefined;
      record.lastSwitch = comment.id;
      if (command.name === 'resume') record.reviewCount = 0;
      record.paused = command.name === 'pause' ? act : undefined;
      return undefined;
    }
    default:
      return undefined;
  }
}

function refusePause(act: Authored, record: PullRecord, { policy }: CommandContext): string | undefined {
  if (policy.fail_on !== 'never') return REFUSALS['no pause'];
  return isGated(record.rules) ? refuseOwnGate(act, record) : undefined;
}

/** A commit that was pushed after a maintainer spoke is not the one that they meant. */
function hasSeenHead({ run }: PullRecord, { pull, comment }: CommandContext): boolean {
  return !run || (run.head === pull.head && (run.pushedAt ?? 0) <= Date.parse(comment.at) + CLOCK_SLACK_MS);
}

async function forget(
  { target, reason }: Extract<Command, { name: 'forget' }>,
  context: CommandContext,
): Promise<CommandResult> {
  const { store, pull, comment, policy } = context;
  const memory = await store.loadMemory();
  if (!target) return { reply: lessonList(memory.lessons, mutedRules(memory), pull.repository) };
  if (target === 'all') {
    const refusal = refuseReserved(await identify(context, comment.by), 'forget all lessons', policy);
    if (refusal) return { reply: refusal, failed: true };
    const ids = memory.lessons.map(({ id }) => id);
    const entry: AuditEntry = {
      act: 'forget all',
      via: 'command',
      pull: pull.number,
      target: String(comment.id),
      subject: plural(ids.length, 'lesson'),
      by: comment.by,
      at: comment.at,
      reason,
    };
    const count = await store.forget(ids, entry);
    return { reply: `Forgot ${plural(count, 'lesson')}.` };
  }
  // A dismissed finding's own id does as well as its lesson's.
  const count = await store.forget([target, lessonId(pull.number, target)]);
  return count > 0 ? {} : { reply: REFUSALS['unknown lesson'], failed: true };
}
