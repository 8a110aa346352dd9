import { sum, unique } from '../../domain/collections.js';
import { listOpenFindings } from '../../domain/tracking.js';
import { markerIn } from '../../render/markers.js';
import type { UserComment } from '../ports/conversation.js';
import type { PullRecord } from '../record.js';
import { readOwnParagraphs } from './unquoted-text.js';

/** A `mention` is heard anywhere. A `question` and a `remark` name nobody, so they count only in a finding's thread. */
export type Talk = 'mention' | 'question' | 'remark';

/** Not every host says which accounts are bots, so these are what ends an exchange with one. */
const MOST = { inThread: 3, inConversation: 10, inAll: 30 };

const MENTION = /(?<![\w/])@(\w(?:[\w./-]*\w)?)(?:\[bot\])?/g;
const QUESTION = /[?？؟]/;
/** What is not caught here, as in another language, costs one call: the model can choose to say nothing. */
const COURTESY = new RegExp(
  `^(?:${[
    '(?:many )?thanks?(?: you)?(?: a lot| so much| very much)?|thx|ty|cheers',
    'ok(?:ay)?|yes|yep|yeah|sure|right|true|agreed?|ack|noted|got it|makes sense|lgtm|oops|1',
    "(?:good|nice|great|fair) (?:catch|point|find|spot)|you(?:'re| are) right",
    '(?:done|fixed|addressed|resolved|updated|changed|removed)(?: it| this| that)?(?: now| in [\\da-f]{7,40})?',
    "(?:(?:i |we )?will|i'll|we'll) (?:do|fix|mend|change|address|update)(?: it| this| that)?|on it",
  ].join('|')}| |and)*$`,
);
const LONGEST_COURTESY = 120;

/** How a comment speaks to the bot. Undefined for thanks or "done", and for what is meant for someone else. */
export function classifyTalk(comment: string, botLogin: string): Talk | undefined {
  // Another diffjury wrote it, under an account that looks like a person's.
  if ((['summary', 'findings', 'reply'] as const).some((kind) => markerIn(comment, kind) !== undefined))
    return undefined;
  const text = readOwnParagraphs(comment)
    .flat()
    .map((line) => line.words.replace(/\bhttps?:\S+/gi, '_'))
    .join('\n');
  const named = [...text.matchAll(MENTION)].map(([, login = '']) => login.toLowerCase());
  const ours = ['diffjury', botLogin.replace('[bot]', '').toLowerCase()];
  const isMention = named.some((login) => ours.includes(login));
  if (named.length > 0 && !isMention) return undefined;
  if (QUESTION.test(text)) return isMention ? 'mention' : 'question';

  const said = text.replace(MENTION, '').trim();
  if (isMention) return said && isCourtesy(said) ? undefined : 'mention';
  return isCourtesy(said) ? undefined : 'remark';
}

function isCourtesy(text: string): boolean {
  const words = text
    .toLowerCase()
    .replace(/:[\w+-]+:/g, '')
    .replaceAll('’', "'")
    .replace(/[^\p{L}\p{N}_']+/gu, ' ');
  return words.length <= LONGEST_COURTESY && COURTESY.test(words);
}

/** Nobody asked, so a remark is read only while it could change something, and models may read the code. */
export function isWorthReading(record: PullRecord, findingIds: readonly string[]): boolean {
  return (
    !record.closed &&
    !record.outcome?.awaitsMaintainer &&
    listOpenFindings(record).some(({ id }) => findingIds.includes(id))
  );
}

/** Counts a comment against its caps, and says whether it is within them. Remarks use up no questions. */
export function admitTalk({ questions }: PullRecord, { id, thread }: UserComment, talk: Talk): boolean {
  const key = thread ? `${thread.id}${talk === 'remark' ? ' remarks' : ''}` : 'conversation';
  const taken = questions[key] ?? [];
  const hasRoom =
    taken.length < (thread ? MOST.inThread : MOST.inConversation) &&
    sum(Object.values(questions).map(({ length }) => length)) < MOST.inAll;
  if (hasRoom) questions[key] = unique([...taken, id]);
  return hasRoom || taken.includes(id);
}
