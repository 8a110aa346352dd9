import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { fault, filler, source } from '../support/planted.js';
import { freePort } from '../support/redis.js';
import { startUnregistered } from '../support/unregistered.js';
import { threadsOf, useDeployment } from './rig.js';

const rig = useDeployment({ hosts: [] }, false);

test('a new operator goes from the form to the review of a first signed webhook', async () => {
  const { github, dataDir, settings } = rig.app;
  const { OPENAI_BASE_URL, DIFFJURY_MODEL, ...rest } = settings;
  const port = await freePort();
  const service = await startUnregistered(dataDir, {
    ...rest,
    GITHUB_API_URL: github.apiUrl,
    PORT: String(port),
  });
  const { link } = service;
  try {
    const submit = async (address: string): Promise<string> =>
      (
        await fetch(link, { method: 'POST', body: new URLSearchParams({ name: 'reviewer', address }) })
      ).text();
    expect(await (await fetch(link)).text()).toContain('No model is configured');
    const save = async (dotenv: string): Promise<string> => {
      await writeFile(join(dataDir, '.env'), dotenv);
      return (await fetch(link)).text();
    };
    expect(await save('my model\nDIFFJURY_MODEL=any\n')).toContain('line 1: expected NAME=value');
    expect(
      await save(`OPENAI_BASE_URL=${OPENAI_BASE_URL}\nDIFFJURY_MODEL=${DIFFJURY_MODEL}\n`),
    ).not.toContain('role="alert"');

    expect(await submit('diffjury.lan')).toContain('is on a private network');
    const page = await submit('https//bot.example/webhook');
    expect(page).toContain('The address was corrected');
    expect(page).not.toContain('<script>');
    const json = /name="manifest" value="(.*?)"/.exec(page)?.[1]?.replaceAll('&quot;', '"') ?? '';
    const manifest = JSON.parse(json) as { redirect_url: string; hook_attributes: { url: string } };
    const state = /\?state=\w+/.exec(page)?.[0];
    const back = await fetch(`${manifest.redirect_url}${state}&code=c0de`, { redirect: 'manual' });
    expect(back.headers.get('location')).toBe(`${github.webUrl}/apps/diffjury/installations/new`);
    await service.waitFor('diffjury is ready');

    // The operator's proxy would pass the path on to this port.
    const hook = new URL(manifest.hook_attributes.url);
    expect(hook.origin).toBe('https://bot.example');
    github.webhookUrl = `http://127.0.0.1:${port}${hook.pathname}`;
    const files = { 'cart.js': source(filler(2, 'cart'), fault({ name: 'cart' })) };
    const pull = await (await rig.app.newRepository()).openPull({ files });
    await rig.app.send(pull.event('opened'));
    expect(threadsOf(pull).map(({ body }) => body)).toEqual([expect.stringContaining('Planted cart')]);
    expect(await github.deliver(pull.event('opened'), { secret: 'another' })).toBe(400);
  } finally {
    await service.stop();
  }
});
