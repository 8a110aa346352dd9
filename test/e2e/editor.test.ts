import { expect, test } from '@jest/globals';
import type { Script } from '../stand-ins/model/index.js';
import { decides, OVERVIEW, type Verdict } from '../support/editor.js';
import { fault, filler, findsPlanted, source } from '../support/planted.js';
import { checkOf, GATED, summaryOf, threadAbout, threadsOf, useDeployment, verdictOf } from './rig.js';

const rig = useDeployment();

const planted = (name: string, severity = 'major'): string =>
  source(filler(3, name), fault({ name, severity }));

function editAs(...verdicts: Verdict[]): void {
  const script: Script = (call) => (call.role === 'editor' ? decides(...verdicts)(call) : findsPlanted(call));
  rig.app.model.script = script;
}

test('one problem gets one comment, a note gets none and does not block, and a rebase changes nothing', async () => {
  editAs({ of: ['cause', 'symptom'] }, { of: ['nit'], placement: 'note' });
  const files = {
    'a.js': planted('cause'),
    'b.js': planted('symptom', 'minor'),
    'c.js': planted('nit', 'minor'),
  };
  const pull = await rig.reviewed({ files }, GATED);
  const shown = new RegExp(
    `1 finding.*${OVERVIEW}.*Also at.*b\\.js:4.*<summary>1 note</summary>.*nit breaks`,
    's',
  );
  expect([threadsOf(pull).length, summaryOf(pull)]).toEqual([1, expect.stringMatching(shown)]);

  await pull.repository.commitToDefault({ 'elsewhere.js': source(filler(2, 'd')) });
  await pull.rebase();
  expect(await rig.callsDuring(() => rig.app.send(pull.event('synchronize')))).toBe(0);
  expect([threadsOf(pull).length, summaryOf(pull)]).toEqual([1, expect.stringMatching(shown)]);

  await rig.pushed(pull, { 'a.js': source(filler(4)), 'b.js': source(filler(4)) });
  expect([checkOf(pull), summaryOf(pull)]).toEqual(['success', expect.stringContaining('1 note')]);
});

test('a push that raises a posted problem again, elsewhere and in other words, posts nothing', async () => {
  const pull = await rig.reviewed({ files: { 'a.js': planted('first') } }, GATED);
  editAs({ of: ['second'], repeats: 'first' });
  await rig.pushed(pull, { 'b.js': planted('second') });

  const editor = rig.app.model.calls.findLast(({ role }) => role === 'editor')?.text;
  expect(editor).toMatch(new RegExp(`\\(posted\\): a\\.js.*> ${OVERVIEW}`, 's'));
  expect(editor).not.toContain('## a.js');
  expect([threadsOf(pull).length, verdictOf(pull)]).toEqual([1, expect.stringContaining('1 finding')]);
});

test('a problem that moves to other code keeps its comment, and is not called fixed', async () => {
  const pull = await rig.reviewed({ files: { 'a.js': planted('first') } }, GATED);
  editAs({ of: ['second'], repeats: 'first' });
  await rig.pushed(pull, { 'a.js': source(filler(4)), 'b.js': planted('second') });

  expect([threadsOf(pull).length, checkOf(pull)]).toEqual([1, 'failure']);
  expect(threadAbout(pull, 'first').body).not.toContain('Fixed');
});

test('a problem that its reviewer now places elsewhere stays one finding', async () => {
  const pull = await rig.reviewed({ files: { 'a.js': planted('first', 'minor') } });
  editAs({ of: ['second'], repeats: 'first' });
  const edit = rig.app.model.script;
  rig.app.model.script = (call) => edit({ ...call, text: call.text.replace("fault('first'", '') });
  await rig.pushed(pull, {
    'a.js': planted('first', 'minor') + source(filler(30)) + planted('second', 'minor'),
  });

  expect([threadsOf(pull).length, summaryOf(pull)]).toEqual([
    1,
    expect.stringMatching(/1 finding.*line 38/s),
  ]);
});

test.each([
  ['minor', 1, 'success'],
  ['major', 2, 'failure'],
])('a dismissal covers a %s restatement only if that would not block', async (severity, threads, check) => {
  const pull = await rig.reviewed({ files: { 'a.js': planted('first') } }, GATED);
  await rig.say(pull, 'maintainer', '/diffjury dismiss', threadAbout(pull, 'first'));
  editAs({ of: ['second'], repeats: 'first' });
  await rig.pushed(pull, { 'b.js': planted('second', severity) });

  expect([threadsOf(pull).length, checkOf(pull)]).toEqual([threads, check]);
});

test('a finding that has a comment does not become a note', async () => {
  const pull = await rig.reviewed({ files: { 'a.js': planted('first', 'minor') } });
  editAs({ of: ['first'], placement: 'note' });
  await rig.say(pull, 'maintainer', '/diffjury review full');

  expect(summaryOf(pull)).toContain('1 finding');
  expect(summaryOf(pull)).not.toContain('1 note');
});

test('a dismissal does not go on clearing a blocking finding that its comment never named', async () => {
  const pull = await rig.reviewed({ files: { 'a.js': planted('first') } }, GATED);
  editAs({ of: ['second'], repeats: 'first' });
  await rig.pushed(pull, { 'b.js': planted('second') });
  await rig.say(pull, 'maintainer', '/diffjury dismiss', threadAbout(pull, 'first'));
  await rig.pushed(pull, { 'c.js': source(filler(2)) });

  expect([threadsOf(pull).length, checkOf(pull)]).toEqual([2, 'failure']);
});

test('a critical finding of another kind gets its own comment, whatever it is said to repeat', async () => {
  const pull = await rig.reviewed({ files: { 'a.js': planted('first', 'critical') } });
  editAs({ of: ['second'], repeats: 'first' });
  await rig.pushed(pull, { 'b.js': source(fault({ name: 'second', severity: 'critical', rule: 'xss' })) });

  expect(threadsOf(pull)).toHaveLength(2);
});
