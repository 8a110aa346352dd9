import assert from 'node:assert/strict';
import type { Locator, Page } from 'playwright-core';
import { PATHS, reviewPath } from '../../src/dashboard/paths.js';
import { sum } from '../../src/domain/collections.js';
import { listLastDays } from '../../src/domain/days.js';
import { durationText } from '../../src/render/phrases.js';
import { isCounted } from '../../src/store/daily/rebuild.js';
import { toScope } from '../../src/store/keys.js';
import type { Deployment } from '../../test/support/deployment.js';
import { eventually } from '../../test/support/eventually.js';
import { step } from '../step.js';
import { follow, inspect, type Open, readMain } from './browser.js';

/** A service that was started on six weeks of data in format 1. */
export async function checkHistory(open: Open, { store }: Deployment): Promise<void> {
  await eventually('the stored reviews are counted', () => isCounted(store.redis));
  const page = await open('light');
  const findTile = (name: string): Locator => page.locator(`dt:text-is("${name}") + dd`);

  await step("the overview's figures are those of the list behind them", async () => {
    await inspect(page, 'history-overview');
    const [count, time, cost] = await Promise.all(
      ['Reviews', 'Median time', 'Cost of reviews'].map((name) => findTile(name).innerText()),
    );
    const [reviews = 0, outside = 0, total = 0] = (await readColumn(page, 'Cost')).map(readDollars);
    assert.ok(reviews === readDollars(cost) && outside > 0 && Math.abs(reviews + outside - total) < 0.001);

    await follow(page, findTile('Cost of reviews').getByRole('link'));
    await inspect(page, 'history-reviews');
    const costs = (await readColumn(page, 'Cost')).map(readDollars);
    assert.equal(costs.length, Number(count));
    // Each is rounded to a cent at worst, some up and some down.
    assert.ok(
      Math.abs(sum(costs) - reviews) < 0.005 * Math.sqrt(costs.length) * 3,
      `${sum(costs)} is not ${cost}`,
    );

    const since = Date.parse(listLastDays(7)[0] ?? '');
    const rows = await Promise.all(
      (await store.repositories.all()).map((each) => store.history(toScope(each)).rows(since)),
    );
    const times = rows
      .flat()
      .map(({ ms }) => ms)
      .sort((a, b) => a - b);
    const middle = times.slice(Math.ceil(times.length / 2) - 1, Math.floor(times.length / 2) + 1);
    assert.equal(time, durationText(sum(middle) / middle.length));
  });

  await step('search and filters narrow the list, and each review links to its pull request', async () => {
    await page.goto(PATHS.reviews);
    await page.getByLabel('Search').fill('THE');
    await page.getByLabel('Repository', { exact: true }).selectOption('team-0/service-0');
    await page.getByLabel('Status').selectOption('partial');
    await page.getByLabel('Period').selectOption('90 days');
    await follow(page, page.getByRole('button', { name: 'Show' }));
    assert.deepEqual(new Set(await readColumn(page, 'Status')), new Set(['partial']));
    for (const link of await page.locator('td[data-label="Pull request"] a').all())
      assert.match((await link.getAttribute('href')) ?? '', /\/team-0\/service-0\/pull\/\d+$/);
    assert.match(await readMain(page), /details expired/);

    await page.getByLabel('Search').fill('refund');
    await follow(page, page.getByRole('button', { name: 'Show' }));
    assert.match(await readMain(page), /No review in this period matches/);
  });

  await step('no link of a list leads to an expired review, and one from elsewhere is told so', async () => {
    await page.goto(`${PATHS.reviews}?days=90&status=incomplete`);
    const links = await page.locator('td[data-label=Review] a').all();
    assert.ok(links.length > 0);
    for (const link of links)
      assert.ok((await page.request.get((await link.getAttribute('href')) ?? '')).ok());
    await page.goto(reviewPath({ scope: '1-1000', pull: 99_940, generation: 1 }));
    assert.match(await readMain(page), /has expired.*service-0#99940/s);
    await inspect(page, 'history-expired');
  });

  await step('long lists fit a phone, and axe finds nothing', async () => {
    const phone = await open('dark-phone');
    for (const name of ['overview', 'reviews', 'repositories', 'feedback', 'learning', 'audit'] as const) {
      await phone.goto(`${PATHS[name]}?days=30`);
      await inspect(phone, `history-${name}-phone`);
    }
  });
}

/** Through every page of the list. */
async function readColumn(page: Page, heading: string): Promise<string[]> {
  const cells = await page.locator(`td[data-label="${heading}"]`).allInnerTexts();
  const older = page.getByRole('link', { name: 'Older reviews' });
  if ((await older.count()) === 0) return cells;
  await follow(page, older);
  return [...cells, ...(await readColumn(page, heading))];
}

function readDollars(text = ''): number {
  return Number(text.slice(1));
}
