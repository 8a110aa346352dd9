import { clip, oneLine } from '../../domain/text.js';
import type { VoteState } from '../../domain/tracking.js';
import { readOwnParagraphs } from './unquoted-text.js';

export type Command =
  | { name: 'review'; full: boolean }
  /** With no id, it is about the finding in whose thread it stands. */
  | { name: 'judge'; state: VoteState; id?: string; reason?: string }
  | { name: 'missed' | 'remember' | 'override'; text: string }
  /** With no target, it lists what could be forgotten. */
  | { name: 'forget'; target?: string; reason?: string }
  | { name: 'pause' | 'resume' | 'help' | 'mistyped' };

/** How each command is typed, and what it does. */
export const USAGE: Readonly<Record<string, string>> = {
  'review [full]': 'Review now. `full` asks the models again about every file',
  'dismiss ID [reason]': 'Mark a false positive, and learn from it',
  'accept ID': 'Agree with a finding; it stays until it is fixed',
  'ignore ID': 'Set a finding aside in this pull request',
  'missed <what>': 'Name a problem that the review missed, to be looked for from now on',
  'remember <rule>': 'Teach a rule for this repository',
  'forget [ID or all]': 'List what has been learned, or forget it',
  pause: 'Stop reviewing pushes to this pull request',
  resume: 'Review them again',
  'override <reason>': 'Pass the check for the current commit',
  help: 'Show this list',
};

const PREFIX = /^\/diffjury[:,]?(?:\s+|$)/i;
const MOST_COMMANDS = 10;
const LONGEST_TEXT = 500;
const JUDGEMENTS = new Map<string, VoteState>([
  ['dismiss', 'false_positive'],
  ['accept', 'accepted'],
  ['ignore', 'ignored'],
]);

/** What tells an id from a reason that starts with a number. */
export interface KnownFindings {
  ids: readonly string[];
  /** The comment is in a finding's thread, where it needs no id. */
  isInThread: boolean;
}

const NONE_KNOWN: KnownFindings = { ids: [], isInThread: false };

/** The commands in a comment. Each starts a line, and its free text runs to the end of the paragraph. */
export function parseCommands(comment: string, known: KnownFindings = NONE_KNOWN): Command[] {
  return readOwnParagraphs(comment)
    .flatMap((lines) => {
      const starts = lines.flatMap(({ words }, index) => (PREFIX.test(words) ? [index] : []));
      return starts.flatMap((start, index) => {
        const [first = '', ...rest] = lines.slice(start, starts[index + 1]).map(({ text }) => text);
        return parse(first.replace(PREFIX, ''), rest, known);
      });
    })
    .slice(0, MOST_COMMANDS);
}

function parse(line: string, moreLines: readonly string[], known: KnownFindings): Command | Command[] {
  const [word = '', ...words] = line.split(/\s+/);
  const name = word.toLowerCase().replace(/[:,.!]$/, '');
  const argument = words
    .join(' ')
    .toLowerCase()
    .replace(/^[`#]|^--|[`.!]+$|,? ?\bplease\b[.!]?$/g, '');
  const textFrom = (index: number): string =>
    clip(oneLine([...words.slice(index), ...moreLines].join(' ')), LONGEST_TEXT);

  const state = JUDGEMENTS.get(name);
  if (state) {
    const ids = leadingIds(words, known);
    const reason = textFrom(ids.length) || undefined;
    return (ids.length > 0 ? ids : [undefined]).map((id) => ({ name: 'judge', state, id, reason }));
  }
  switch (name) {
    case 'review':
      return ['', 'full'].includes(argument) ? { name, full: argument === 'full' } : { name: 'mistyped' };
    case 'missed':
    case 'remember':
    case 'override':
      return textFrom(0) ? { name, text: textFrom(0) } : { name: 'mistyped' };
    case 'forget':
      // Only these start a reason: "forget all about that rule" must not forget everything.
      if (/^all(?::| because) /.test(argument)) return { name, target: 'all', reason: textFrom(1) };
      return /^(?:all|[\da-f]{8})?$/.test(argument)
        ? { name, target: argument || undefined }
        : { name: 'mistyped' };
    case 'pause':
    case 'resume':
      return argument ? { name: 'mistyped' } : { name };
    default:
      return { name: name === 'help' || name === '' ? 'help' : 'mistyped' };
  }
}

/** The first may be mistyped, as any run of hex digits with a digit in it: `added` and `decade` begin reasons. */
function leadingIds(words: readonly string[], { ids, isInThread }: KnownFindings): string[] {
  const bare = words.map((word) => word.toLowerCase().replace(/^[`#]|`?[:,.]?$/g, ''));
  const isId = (word: string, index: number): boolean => {
    if (isInThread) return ids.some((id) => isMeantAs(word, id));
    if (index > 0) return ids.includes(word) || /^(?!\d+$)[\da-f]{8}$/.test(word);
    return /^(?:[\da-f]{8}|(?=[a-f]*\d)[\da-f]{4,})$/.test(word);
  };
  const end = bare.findIndex((word, index) => !isId(word, index));
  return end < 0 ? bare : bare.slice(0, end);
}

/** One slip leaves half of an id whole. A slip in another finding's id must not dismiss the thread's own. */
function isMeantAs(word: string, id: string): boolean {
  return /^[\da-f]{6,9}$/.test(word) && (id.startsWith(word.slice(0, 4)) || id.endsWith(word.slice(-4)));
}
