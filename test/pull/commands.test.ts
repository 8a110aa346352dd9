import { expect, test } from '@jest/globals';
import { type Command, parseCommands } from '../../src/pull/commands/parse.js';

const dismissal = (id?: string, reason?: string): Command => ({
  name: 'judge',
  state: 'false_positive',
  id,
  reason,
});

test.each<[string, ...Command[]]>([
  ['/diffjury review', { name: 'review', full: false }],
  ['\uFEFF  /DiffJury: Review, please!\r\n', { name: 'review', full: false }],
  ['Done.\n/diffjury review --full', { name: 'review', full: true }],
  ['/diffjury review with gpt-6', { name: 'mistyped' }],
  ['/diffjury override', { name: 'mistyped' }],
  ['/diffjury', { name: 'help' }],
  ['/diffjury dismiss #6406CA53: it is\r\nfine', dismissal('6406ca53', 'it is fine')],
  [
    '/diffjury dismiss `ddc90418`, b3202c96 both meant',
    dismissal('ddc90418', 'both meant'),
    dismissal('b3202c96', 'both meant'),
  ],
  ['/diffjury dismiss added on purpose', dismissal(undefined, 'added on purpose')],
  [
    '/diffjury remember never call:\n\n```js\neval(x)\n```\nThanks',
    { name: 'remember', text: 'never call: eval(x)' },
  ],
  ['/diffjury pause\n/diffjury forget ALL', { name: 'pause' }, { name: 'forget', target: 'all' }],
])('%j is understood', (comment, ...commands) => {
  expect(parseCommands(comment)).toEqual(commands);
});

test.each([
  '/diffjuryx review',
  'Like this:\n```\n/diffjury pause\n```',
  '    /diffjury pause',
  '> Quoted\n/diffjury pause',
  '<!--\n/diffjury pause\n-->',
])('%j holds no command', (comment) => expect(parseCommands(comment)).toEqual([]));

test.each<[string, boolean, Command]>([
  ['4096 is the page size', true, dismissal(undefined, '4096 is the page size')],
  ['16777216 is the limit', true, dismissal(undefined, '16777216 is the limit')],
  ['a10592f3 made it safe', true, dismissal(undefined, 'a10592f3 made it safe')],
  ['6406ca53 4096 is meant', true, dismissal('6406ca53', '4096 is meant')],
  ['6406ca5 is meant', true, dismissal('6406ca5', 'is meant')],
  ['6406ca53 16777216 is meant', false, dismissal('6406ca53', '16777216 is meant')],
])('in "dismiss %s" (in a thread: %s), a number is told from an id', (words, isInThread, command) => {
  expect(parseCommands(`/diffjury dismiss ${words}`, { ids: ['6406ca53'], isInThread })).toEqual([command]);
});
