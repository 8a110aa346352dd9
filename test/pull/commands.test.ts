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
