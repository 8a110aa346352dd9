import { expect, test } from '@jest/globals';
import { PATHS, repositoryPath, reviewPath } from '../../src/dashboard/paths.js';
import type { StandInPull } from '../stand-ins/github/index.js';
import type { ModelCall } from '../stand-ins/model/index.js';
import { Operator, TOKEN } from '../support/operator.js';
import { fault, filler, findsPlanted, source } from '../support/planted.js';
import { useDeployment } from './rig.js';

// At these prices, the usage that the model reports makes each call cost ten cents.
const USAGE = { input: 3000, cached: 1000, output: 500 };
const PRICE = { input: 20, cached: 10, output: 100 };
const CHANGE = { title: 'Count', files: { 'a.js': source(filler(3), fault({ name: 'total' })) } };

const rig = useDeployment(
  {
    script: (call) => ({ ...findsPlanted(call), usage: USAGE }),
    operator: {
      models: { scripted: { usd_per_million_tokens: PRICE } },
      budget: { usd_per_review: 50, usd_per_day: 200, usd_per_month: 900, usd_per_repository_month: 70 },
    },
    settings: { DIFFJURY_DASHBOARD_TOKEN: TOKEN },
  },
  false,
);

const price = (calls: readonly ModelCall[]): string =>
  `$${(calls.filter(({ model }) => model === 'scripted').length / 10).toFixed(2)}`;

/** Every figure of money on the dashboard. */
async function readCosts(url: string, { repository }: StandInPull): Promise<object> {
  const scope = `${repository.installationId}-${repository.id}`;
  const operator = await Operator.signIn(url);
  const column = async (path: string, heading: string, name = 'Cost'): Promise<unknown[]> =>
    (await operator.readRows(path, heading)).map((row) => row[name]);
  const [today] = (await operator.readRows(PATHS.overview, 'outside reviews')).slice(-1);
  const [budget] = await operator.readRows(PATHS.overview, 'This month');
  return {
    tiles: [
      (await operator.readTiles(PATHS.overview))['Cost of reviews'],
      (await operator.readTiles(PATHS.reviews)).Cost,
    ],
    list: await column(PATHS.reviews, 'Commit'),
    repositories: await column(PATHS.repositories, 'Incomplete'),
    spending: await column(PATHS.overview, 'Spent on'),
    plot: [today?.reviews, today?.['outside reviews']],
    budget: [
      budget?.Today,
      budget?.['This month'],
      /<\/meter> (.*?)<\/p>/.exec(await operator.read(repositoryPath(scope)))?.[1],
    ],
    page: /tokens, ((?:at least )?\$[\d.]+)/.exec(
      await operator.read(reviewPath({ scope, pull: 1, generation: 1 })),
    )?.[1],
  };
}

test("a model's usage reaches every figure, and an answer is on a line of its own", async () => {
  const { url } = await rig.app.serve();
  const pull = await rig.reviewed(CHANGE);
  const first = [...rig.app.model.calls];
  await rig.pushed(pull, { 'b.js': source(filler(2, 'more')) });
  const both = [...rig.app.model.calls];
  await rig.say(pull, 'author', 'Why is this wrong?', pull.reviewComments[0]);
  const [reviews, total] = [price(both), price(rig.app.model.calls)];

  expect(await readCosts(url, pull)).toEqual({
    tiles: [reviews, reviews],
    list: [price(both.slice(first.length)), price(first)],
    repositories: [reviews],
    spending: [reviews, '$0.10', total],
    plot: [reviews, '$0.10'],
    budget: [`${total} of $200.00`, `${total} of $900.00`, `${total} of $70.00`],
    page: price(first),
  });
});

test('where one of two models has no price, every figure gives what is known as the least', async () => {
  await rig.app.store.redis.flushall();
  const { url } = await rig.app.serve('all', { DIFFJURY_SMALL_MODEL: 'mystery' });
  const pull = await rig.reviewed(CHANGE);
  const least = `at least ${price(rig.app.model.calls)}`;

  expect(await readCosts(url, pull)).toEqual({
    tiles: [least, least],
    list: [least],
    repositories: [least],
    spending: [least, '-', least],
    plot: [least, '-'],
    budget: [`${least} of $200.00`, `${least} of $900.00`, `${least} of $70.00`],
    page: least,
  });
});
