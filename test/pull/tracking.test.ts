import { describe, expect, test } from '@jest/globals';
import { fault, filler, source } from '../support/planted.js';
import { CLEAN, FAULTY, GATED, openPull } from './rig.js';

describe('through a push, a finding', () => {
  test('keeps its id and its one comment when it is reworded and 30 lines lower', async () => {
    const pull = await openPull();
    const id = pull.findId();
    pull.alterReview = ({ findings }) => ({
      findings: findings.map((each) => ({ ...each, id: '0123abcd', description: 'The sum is off.' })),
    });
    await pull.push({ 'a.js': source(filler(33), fault({ name: 'total' })) });

    expect((await pull.loadRecord()).findings).toMatchObject([{ id, line_start: 34 }]);
    expect(pull.hosted.threads).toHaveLength(1);
  });

  test('is joined by a new one, which alone gets a comment', async () => {
    const pull = await openPull();
    await pull.push({ 'b.js': source(fault({ name: 'price' })) });

    expect(pull.hosted.threads.map(({ place }) => place?.file_path)).toEqual(['a.js', 'b.js']);
  });

  test('is fixed when its code goes, and open again in the same thread when that comes back', async () => {
    const pull = await openPull();
    await pull.push(CLEAN);
    expect(await pull.readStates()).toEqual({ total: 'fixed' });
    expect(pull.findThread()).toMatchObject({ resolved: true, body: expect.stringMatching(/^> \*\*Fixed/) });

    await pull.push(FAULTY);
    expect(await pull.readStates()).toEqual({ total: 'open' });
    expect(pull.findThread()).toMatchObject({ resolved: false, body: expect.stringMatching(/^\*\*Major/) });
  });

  test("is not fixed by a model's silence about unchanged code", async () => {
    const pull = await openPull();
    pull.alterReview = () => ({ findings: [] });
    await pull.push();

    expect(await pull.readStates()).toEqual({ total: 'open' });
  });

  test('is fixed by a guard above it, if the model then says nothing', async () => {
    const write = (...guard: string[]): Record<string, string> => ({
      'a.js': source('function add() {', guard, `  ${fault({ name: 'total' })}`, '}'),
    });
    const pull = await openPull({}, { files: write() });
    pull.alterReview = () => ({ findings: [] });
    await pull.push(write('  if (!total) return;'));

    expect(await pull.readStates()).toEqual({ total: 'fixed' });
  });

  test('is not fixed by a review that could not read its file', async () => {
    const pull = await openPull();
    pull.alterReview = () => ({
      status: 'partial',
      files: [{ path: 'a.js', status: 'failed', reviewers: [] }],
    });
    await pull.push(CLEAN);

    expect(await pull.readStates()).toEqual({ total: 'open' });
  });

  test('follows its code into a renamed file', async () => {
    const pull = await openPull();
    pull.alterReview = () => ({ findings: [] });
    delete pull.hosted.files['a.js'];
    await pull.push({ 'b.js': FAULTY['a.js'] });

    expect((await pull.loadRecord()).findings).toMatchObject([{ file_path: 'b.js' }]);
    expect(await pull.readStates()).toEqual({ total: 'open' });
  });

  test('keeps its severity when the model is milder about the same code', async () => {
    const pull = await openPull({ config: GATED });
    pull.alterReview = ({ findings }) => ({
      findings: findings.map((each) => ({ ...each, severity: 'minor' })),
    });
    await pull.push();

    expect(pull.conclusion).toBe('failure');
  });

  test('does not hand its dismissal on to a critical one in the code that replaces it', async () => {
    const pull = await openPull();
    await pull.say('maintainer', '/diffjury dismiss', pull.findThread());
    await pull.push({ 'a.js': source(filler(3), fault({ name: 'leak', severity: 'critical' })) });

    expect(await pull.readStates()).toEqual({ total: 'false_positive', leak: 'open' });
  });

  test('is not listed again as a note', async () => {
    const pull = await openPull();
    pull.alterReview = ({ findings }) => ({ findings: [], notes: findings });
    await pull.push();

    expect((await pull.loadRecord()).outcome?.notes).toEqual([]);
  });
});
