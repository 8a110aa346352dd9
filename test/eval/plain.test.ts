import { afterAll, beforeAll, beforeEach, describe, expect, it } from '@jest/globals';
import { FINDING, LabelledShop } from './labelled-shop.js';

let shop: LabelledShop;
beforeAll(async () => void (shop = await LabelledShop.create()));
beforeEach(() => shop.configure(''));
afterAll(() => shop.remove());

describe('diffjury eval --plain', () => {
  it('asks the large model once, with the title and the numbered diff, and no tools', async () => {
    shop.model.script = () => ({ findings: [FINDING] });
    await shop.configure('', { DIFFJURY_SMALL_MODEL: 'tiny' });
    const { exitCode, stdout } = await shop.evaluate([shop.faulty], ['--plain']);
    expect(shop.model.calls).toMatchObject([{ role: 'plain', model: 'scripted', tools: [] }]);
    expect(shop.model.calls[0]?.text).toMatch(/> Simplify the total[^]*\+2\| {2}prices\.drop/);
    expect(exitCode).toBe(0);
    expect(stdout).toContain('with one plain prompt');
    expect(stdout).toMatch(/^all +1 +0 +0 /m);
  });

  it('places findings by their quotation, and neither merges nor withholds any', async () => {
    const doubtful = { ...FINDING, severity: 'info', confidence: 0.1, line_start: 1 };
    const misquoted = { ...FINDING, file_path: './cart.rb', line_start: 30, quote: 'no such code' };
    shop.model.script = () => ({ findings: [FINDING, doubtful, misquoted] });
    const { results } = await shop.json([{ ...shop.faulty, labels: [] }], '--plain');
    expect(results[0]?.unlabelled).toMatchObject(
      [2, 2, 30].map((line_start) => ({ file_path: 'cart.rb', line_start })),
    );
    expect(results[0]?.notices).toEqual([expect.stringContaining('cart.rb:30 keeps its cited lines')]);
  });

  it('masks secrets, and runs no analyzer', async () => {
    const token = `ghp_${'aB3dE6gH9jK2'.repeat(3)}`;
    const head = await shop.repository.commit({ 'key.rb': `TOKEN = "${token}"\n` });
    shop.model.script = () => ({ findings: [] });
    const { results } = await shop.json([{ ...shop.clean, head }], '--plain');
    expect(shop.model.calls[0]?.text).toContain('TOKEN = "MASKED_SECRET"');
    expect(results).toMatchObject([{ status: 'complete', unlabelled: [] }]);
  });

  it('fails a diff that does not fit, and says so', async () => {
    const head = await shop.repository.commit({ 'long.rb': 'puts prices.sum\n'.repeat(2000) });
    await shop.configure('models: { scripted: { context_window: 8000 } }');
    const { exitCode, stdout } = await shop.evaluate([{ ...shop.clean, head }], ['--plain']);
    expect([exitCode, shop.model.calls]).toEqual([3, []]);
    expect(stdout).toContain('notes: failed. The diff does not fit one prompt');
  });

  it.each(['--no-model', '--no-specialists'])('refuses %s', async (flag) => {
    expect(await shop.evaluate([shop.clean], ['--plain', flag])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(`--plain .*${flag}`),
    });
  });

  it.each(['--plain', '--grade'])('%s asks for a model where there is none', async (flag) => {
    await shop.configure('', { OPENAI_BASE_URL: '', DIFFJURY_MODEL: '' });
    expect(await shop.evaluate([shop.clean], [flag])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(`^diffjury: ${flag} needs a model`),
    });
  });
});
