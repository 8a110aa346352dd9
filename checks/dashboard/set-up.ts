import assert from 'node:assert/strict';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { freePort } from '../../test/support/redis.js';
import { startUnregistered } from '../../test/support/unregistered.js';
import { SCREENS } from '../chromium.js';
import { step } from '../step.js';
import { follow, inspect, readMain } from './browser.js';

const REFUSED = { asdf: /has no domain/, '3000': /only a port/, '192.168.1.20:3000': /private network/ };
const CORRECTED = ['https//example.com', 'https://example.com/webhook'];

/** `diffjury serve` in an empty folder. No form is sent on to GitHub. */
export async function checkSetUp(browser: Browser): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), 'diffjury-set-up-'));
  const service = await startUnregistered(folder, {
    PORT: String(await freePort()),
    DIFFJURY_DATA_DIR: folder,
  });
  const { link } = service;
  try {
    for (const screen of ['light', 'dark-phone'] as const) {
      await step(`the set-up page refuses or corrects what no webhook would reach (${screen})`, async () =>
        tryAddresses(await browser.newPage(SCREENS[screen]), link, screen),
      );
    }
    await step('the set-up page warns until a model is configured', async () => {
      const page = await browser.newPage();
      await page.goto(link);
      assert.match(await page.getByRole('alert').innerText(), /No model is configured/);
      await writeFile(join(folder, '.env'), 'OPENAI_API_KEY=unused\n');
      await page.reload();
      assert.doesNotMatch(await readMain(page), /No model/);
    });
  } finally {
    await service.stop();
    await rm(folder, { recursive: true });
  }
}

async function tryAddresses(page: Page, link: string, screen: string): Promise<void> {
  const submit = async (address: string): Promise<void> => {
    await page.goto(link);
    await page.getByLabel('Public address').fill(address);
    await follow(page, page.getByRole('button'));
  };
  for (const [address, reason] of Object.entries(REFUSED)) {
    await submit(address);
    assert.match(await page.locator('#address-hint').innerText(), reason);
    assert.equal(await page.locator('[aria-invalid=true]').inputValue(), address);
  }
  await inspect(page, `set-up-refused-${screen}`);
  for (const address of CORRECTED) {
    await submit(address);
    assert.equal(
      await page.locator('[role=alert] code').innerText(),
      'https://example.com/api/github/webhooks',
    );
  }
  await inspect(page, `set-up-corrected-${screen}`);
}
