// Drives the dashboard in Chromium. With a folder as its argument, it also saves a picture of each page there.
import '../test/stand-ins/loopback-only.js';
import assert from 'node:assert/strict';
import { join } from 'node:path';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { PATHS } from '../src/dashboard/paths.js';
import { liveIn, MARKUP } from '../test/e2e/lived-in.js';
import { Deployment } from '../test/support/deployment.js';
import { launch, SCREENS } from './chromium.js';

const TOKEN = 'a token for this check';
const PICTURES = process.argv[2];

/** Signs in with the keyboard alone. Whatever the browser later objects to lands in `complaints`. */
async function signIn(
  browser: Browser,
  url: string,
  screen: BrowserContextOptions,
  complaints: string[],
): Promise<Page> {
  const page = await (await browser.newContext({ ...screen, baseURL: url })).newPage();
  page.on('console', (message) => {
    if (message.type() === 'error') complaints.push(message.text());
  });
  page.on('pageerror', ({ message }) => void complaints.push(message));
  page.on('request', (request) => {
    if (!request.url().startsWith(url) || decodeURIComponent(request.url()).includes(TOKEN))
      complaints.push(request.url());
  });
  await page.goto(PATHS.overview);
  await page.locator('input:focus').pressSequentially(TOKEN);
  await page.keyboard.press('Enter');
  await page.waitForURL(`**${PATHS.overview}`);
  return page;
}

async function tabTo(page: Page, text: string): Promise<void> {
  for (let presses = 0; presses < 40; presses += 1) {
    await page.keyboard.press('Tab');
    if ((await page.locator(':focus').allInnerTexts())[0]?.startsWith(text)) {
      await Promise.all([page.waitForEvent('load'), page.keyboard.press('Enter')]);
      return;
    }
  }
  assert.fail(`The keyboard does not reach "${text}" on ${page.url()}.`);
}

async function tour(page: Page, screen: string): Promise<void> {
  const stops: [name: string, link: string, shows: string][] = [
    ['overview', 'Overview', '67% (2/3)'],
    ['repositories', 'Repositories', 'acme/shop-1'],
    ['repository', 'acme/shop-1', MARKUP],
    ['review', '#1 Count', `Drop ${MARKUP}`],
    ['feedback', 'Feedback', 'correctness/wrong-value'],
    ['learning', 'Learning', `never write ${MARKUP}`],
    ['audit', 'Audit', 'overrode a check'],
    ['queues', 'Queues', 'Rename a step'],
  ];
  for (const [name, link, shows] of stops) {
    await tabTo(page, link);
    assert.ok((await page.locator('main').innerText()).includes(shows), `${name} does not show ${shows}`);
    assert.equal(await page.locator('img, script').count(), 0, `${name} has markup that it should not`);
    assert.ok(
      await page.evaluate('document.documentElement.scrollWidth <= innerWidth'),
      `${name} is wider than the screen`,
    );
    if (PICTURES) await page.screenshot({ path: join(PICTURES, `${name}-${screen}.png`), fullPage: true });
  }
  console.log(`ok  every page, by keyboard (${screen})`);
}

async function act(page: Page, app: Deployment): Promise<void> {
  await tabTo(page, 'Review again');
  await app.settle();
  await page.reload();
  assert.ok(!(await page.locator('main').innerText()).includes('Rename a step'));
  await tabTo(page, 'Learning');
  await tabTo(page, 'Forget');
  assert.equal(await page.getByRole('button', { name: 'Forget' }).count(), 2);
  console.log('ok  a failed review is made again, and a lesson is forgotten');

  await page.goto(PATHS.board);
  await page.locator('main').getByText('aggregate').first().waitFor();
  if (PICTURES) await page.screenshot({ path: join(PICTURES, 'board.png') });
  console.log('ok  bull-board lists the queues');

  await page.goto(PATHS.overview);
  await tabTo(page, 'Sign out');
  await page.goto(PATHS.overview);
  assert.ok(page.url().endsWith(PATHS.signIn));
  if (PICTURES) await page.screenshot({ path: join(PICTURES, 'sign-in.png') });
}

const browser = await launch();
const app = await Deployment.create({ settings: { DIFFJURY_DASHBOARD_TOKEN: TOKEN } });
try {
  const { url } = await app.serve();
  await liveIn(app);
  const complaints: string[] = [];
  for (const [name, screen] of Object.entries(SCREENS))
    await tour(await signIn(browser, url, screen, complaints), name);
  const page = await signIn(browser, url, {}, complaints);
  await page.goto(PATHS.queues);
  await act(page, app);
  assert.deepEqual(complaints, []);
  console.log('ok  no outside request, no broken policy, and no token in an address');
} finally {
  await Promise.all([browser.close(), app.stop()]);
}
