import assert from 'node:assert/strict';
import { join } from 'node:path';
import axe from 'axe-core';
import type { Browser, BrowserContextOptions, Locator, Page } from 'playwright-core';
import { PATHS } from '../../src/dashboard/paths.js';
import { TOKEN } from '../../test/support/operator.js';
import type { SCREENS } from '../chromium.js';

const PICTURES = process.argv[2];

/** Signs in on a new screen, on the way to a page. */
export type Open = (screen: keyof typeof SCREENS, path?: string) => Promise<Page>;

/** What is wider than the screen, or hidden by scrolling sideways. */
const OVERFLOWING = `[document.documentElement, ...document.querySelectorAll('main > .scroll')]
  .filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.ariaLabel ?? 'the page')`;

/** Opens `path`, and signs in with the keyboard alone. Whatever the browser later objects to lands in `complaints`. */
export async function signIn(
  browser: Browser,
  url: string,
  screen: BrowserContextOptions,
  complaints: string[],
  path: string = PATHS.overview,
): Promise<Page> {
  const page = await (await browser.newContext({ ...screen, baseURL: url })).newPage();
  page.on('console', (message) => {
    if (message.type() === 'error' && !message.text().includes('status of 404'))
      complaints.push(message.text());
  });
  page.on('pageerror', ({ message }) => void complaints.push(message));
  page.on('request', (request) => {
    if (!request.url().startsWith(url) || decodeURIComponent(request.url()).includes(TOKEN))
      complaints.push(request.url());
  });
  await page.goto(path);
  await page.locator('input:focus').pressSequentially(TOKEN);
  await page.keyboard.press('Enter');
  await page.waitForURL(url + path);
  return page;
}

export async function tabTo(page: Page, text: string): Promise<void> {
  for (let presses = 0; presses < 60; presses += 1) {
    await page.keyboard.press('Tab');
    if ((await page.locator(':focus').allInnerTexts())[0]?.startsWith(text)) {
      await Promise.all([page.waitForEvent('load'), page.keyboard.press('Enter')]);
      return;
    }
  }
  assert.fail(`The keyboard does not reach "${text}" on ${page.url()}.`);
}

/** Holds a page to what every page owes, and saves its picture if pictures are wanted. */
export async function inspect(page: Page, name: string): Promise<void> {
  if (PICTURES) await page.screenshot({ path: join(PICTURES, `${name}.png`), fullPage: true });
  assert.equal(await page.locator('img, script').count(), 0, `${name} has markup that it should not`);
  assert.deepEqual(await page.evaluate(OVERFLOWING), [], `${name} is wider than the screen`);
  await page.evaluate(axe.source);
  // Preloading would fetch the style sheet from a script, which the page's policy forbids.
  const { violations } = await page.evaluate<axe.AxeResults>('axe.run({ preload: false })');
  const found = violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`);
  assert.deepEqual(found, [], `axe objects to ${name}`);
}

/** Both ways in which a double click lands: before the next page has come, and on it. */
export async function doubleClick(page: Page, button: Locator): Promise<void> {
  await button.scrollIntoViewIfNeeded();
  const box = await button.boundingBox();
  assert.ok(box);
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  await Promise.all([page.waitForEvent('load'), page.mouse.dblclick(x, y)]);
  await page.mouse.click(x, y, { clickCount: 1 });
  await page.waitForLoadState();
}

export async function follow(page: Page, target: Locator): Promise<void> {
  await Promise.all([page.waitForEvent('load'), target.click()]);
}

export function readMain(page: Page): Promise<string> {
  return page.locator('main').innerText();
}
