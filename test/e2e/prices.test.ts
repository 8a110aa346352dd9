import { expect, test } from '@jest/globals';
import { filler, source } from '../support/planted.js';
import { useDeployment } from './rig.js';

const rig = useDeployment({}, false);

test('across two workers one reviewer goes first, and start-up names the model that no dollar cap holds', async () => {
  const { app } = rig;
  const settings = {
    DIFFJURY_CONFIG: await app.operatorFile({
      calls: { cache_wait_seconds: 600 },
      fallback_model: 'reviews-prod',
      models: { scripted: { usd_per_million_tokens: { input: 10, cached: 1, output: 10 } } },
    }),
  };
  const [service] = await Promise.all([app.serve('all', settings), app.serve('worker', settings)]);
  app.model.script = (call) => ({ findings: [], delayMs: call === app.model.calls[0] ? 300 : 0 });
  await rig.reviewed({ files: { 'a.js': source(filler(20)) } });

  const [first, ...rest] = app.model.calls.filter(({ role }) => role !== 'editor');
  expect(rest).toHaveLength(4);
  for (const { startedAt } of rest) expect(startedAt).toBeGreaterThanOrEqual(first?.endedAt ?? Infinity);
  expect(
    JSON.stringify(service.log).match(/The price of \S+ is not known, so the dollar caps cannot hold/g),
  ).toEqual([expect.stringContaining('reviews-prod')]);
});
