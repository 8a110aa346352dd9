import type { Dialect } from '../../domain/dialect.js';
import { digest } from '../../domain/digest.js';
import type { Outcome, Tracking } from '../../domain/tracking.js';
import { describePause } from '../../render/check.js';
import { markerIn, markerText } from '../../render/markers.js';
import { renderSummary, SUMMARY_ROOM } from '../../render/summary.js';
import type { PullContext } from '../context.js';
import { findGateObjections, scoreOpenRisk } from '../gate.js';
import type { Conversation } from '../ports/conversation.js';
import { type PullRecord, wasSkippedForPause } from '../record.js';
import { createOnce } from './doubtful-writes.js';
import { listRefusals } from './refusals.js';

/** Keeps the pull request's one summary comment up to date. */
export async function ensureSummary({ conversation, store }: PullContext, isRewrite: boolean): Promise<void> {
  const record = await store.load();
  if (!record?.outcome) return;
  const { outcome, summary } = record;
  const state = store.inSummary?.pack(record) ?? '';
  // A summary that can be read was not refused.
  const shown = { ...record, refusals: record.refusals?.filter(({ part }) => part !== 'summary') };
  const text = writeSummary(shown, outcome, conversation.dialect, SUMMARY_ROOM - state.length);
  const body = `${text}\n${markerText({ kind: 'summary', value: state })}`;
  // Each review writes it, whether or not it reads differently, and so finds out if it was deleted.
  const written = digest([body, outcome.ms]);
  if (summary?.digest === written && !isRewrite) return;

  let id = summary && (await conversation.editGeneralComment(summary.id, body)) ? summary.id : undefined;
  if (!id) {
    const lookedAt = Date.now();
    const existing = await findSummary(conversation);
    const isReused =
      existing && (existing.body === body || (await conversation.editGeneralComment(existing.id, body)));
    id = isReused
      ? existing.id
      : await createOnce(store, ['summary'], lookedAt, () => conversation.addGeneralComment(body));
  }
  await store.note((latest) => void (latest.summary = { id, digest: written }));
}

export async function findSummary(
  conversation: Conversation,
): Promise<{ id: string; body: string } | undefined> {
  return (await conversation.listGeneralComments()).find(
    ({ body }) => markerIn(body, 'summary') !== undefined,
  );
}

/** The summary's Markdown, in at most `room` characters, with the gate as it stands. */
export function writeSummary(
  tracking: Tracking & Pick<PullRecord, 'run'>,
  outcome: Outcome,
  dialect: Dialect,
  room = SUMMARY_ROOM,
): string {
  const paused = tracking.run && wasSkippedForPause(tracking.run) ? tracking.run : undefined;
  const gate = {
    risk: scoreOpenRisk(tracking, outcome),
    objections: findGateObjections(tracking, paused?.head ?? outcome.head),
  };
  const pause = paused?.pausedAfter ? [describePause(paused.pausedAfter)] : [];
  const notices = [...pause, ...outcome.notices, ...listRefusals(tracking)];
  return renderSummary(tracking, { ...outcome, ...gate, notices }, dialect, room);
}
