import { toServerError } from '../server-error.js';
import type { ModelReply } from './exchange.js';

const FAILED =
  /error|fail|abort|cancel|interrupt|timeout|insufficient|overload|unexpected_state|in_progress|queued/i;
const REFUSED = /refusal|content.filter|safety|sensitive|guardrail|recitation|prohibited|blocklist/i;
const CUT_OFF = /length|max_?\w*tokens|context_window|incomplete/i;

/**
 * Reads why an answer stopped, in any API, and throws where the server gave up on it: what was written
 * by then may parse, and must not pass as all there was to say. Servers have many words for a normal end.
 */
export function readEnding(reason: string | null | undefined): ModelReply['ending'] {
  if (!reason) return 'done';
  if (FAILED.test(reason)) throw toServerError({ error: `the answer ended in an error: ${reason}` });
  return REFUSED.test(reason) ? 'refused' : CUT_OFF.test(reason) ? 'cut off' : 'done';
}
