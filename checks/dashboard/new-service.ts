import assert from 'node:assert/strict';
import type { Page } from 'playwright-core';
import { PATHS, reviewPath } from '../../src/dashboard/paths.js';
import { toScope } from '../../src/store/keys.js';
import { liveIn, MARKUP } from '../../test/e2e/lived-in.js';
import type { Deployment } from '../../test/support/deployment.js';
import { fault, filler, source } from '../../test/support/planted.js';
import { step } from '../step.js';
import { doubleClick, inspect, type Open, readMain, tabTo } from './browser.js';

/** A service that has made a few real reviews, with a model that has no price. */
export async function checkNewService(open: Open, app: Deployment): Promise<void> {
  const { failed } = await liveIn(app);
  const { repository } = failed;
  const scope = toScope({ id: repository.id, installation: repository.installationId });
  for (const screen of ['light', 'dark-phone'] as const)
    await step(`every page, by keyboard, and axe finds nothing (${screen})`, async () =>
      tour(await open(screen), screen),
    );

  const page = await open('light');
  await step('a model with no price does not cost $0.00', async () => {
    for (const path of [
      PATHS.overview,
      PATHS.reviews,
      PATHS.repositories,
      reviewPath({ scope, pull: 1, generation: 1 }),
    ]) {
      await page.goto(path);
      assert.match(await readMain(page), /no price/);
      assert.doesNotMatch((await page.locator('main').textContent()) ?? '', /\$0\.00/);
    }
  });

  await step('a deep link survives signing in, and shows an earlier dismissal as withheld', async () => {
    const files = { 'wrong.js': source(filler(2, 'wrong'), fault({ name: 'wrong', rule: 'off-by-one' })) };
    const pull = await repository.openPull({ title: 'Once more', files });
    await app.send(pull.event('opened'));
    const deep = await open('light', reviewPath({ scope, pull: pull.number, generation: 1 }));
    assert.match(
      await readMain(deep),
      /Findings\s+None\..*Withheld.*Planted wrong.*an earlier pull request/s,
    );
  });

  await step('a phone shows the Failed column, and each Forget beside its lesson', async () => {
    const phone = await open('dark-phone', PATHS.queues);
    const failures = await phone.locator('td[data-label=Failed]').first().boundingBox();
    assert.ok(failures && failures.x + failures.width <= 360);
    await phone.goto(PATHS.learning);
    const row = phone.locator('tr', {
      has: phone.getByRole('button', { name: 'Forget: the total can overflow' }),
    });
    for (const part of [row.getByRole('button'), row.locator('td').first()]) {
      const box = await part.boundingBox();
      assert.ok(box && box.x >= 0 && box.x + box.width <= 360);
    }
  });

  await step('a double click on Forget forgets one lesson, and says which', async () => {
    await page.goto(PATHS.learning);
    const [first, ...others] = await app.store.learning(scope).lessons();
    await doubleClick(page, page.getByRole('button', { name: 'Forget' }).first());
    assert.deepEqual(await app.store.learning(scope).lessons(), others);
    assert.ok((await readMain(page)).includes(`Forgotten in acme/shop-1: ${first?.text}`));
    await inspect(page, 'forgotten');
  });

  await step(
    'a double click on Review again starts one review, and none is offered once closed',
    async () => {
      const script = app.model.script;
      app.model.script = () => ({ status: 401, body: { error: { message: 'Incorrect API key.' } } });
      const other = await repository.openPull({
        title: 'Give up',
        files: { 'up.js': source(filler(2, 'up')) },
      });
      await app.send(other.event('opened'));
      app.model.script = script;
      const readGenerations = (): Promise<unknown[]> =>
        Promise.all(
          [other, failed].map(
            async ({ number: pull }) => (await app.store.pulls.load({ scope, pull }))?.run?.generation,
          ),
        );

      await page.goto(PATHS.queues);
      await doubleClick(
        page,
        page.getByRole('button', { name: `Review again: acme/shop-1 #${other.number}` }),
      );
      await app.settle();
      assert.deepEqual(await readGenerations(), [2, 1]);

      failed.state = 'closed';
      await app.send(failed.event('closed'));
      for (const path of [PATHS.queues, reviewPath({ scope, pull: failed.number, generation: 1 })]) {
        await page.goto(path);
        assert.equal(await page.getByRole('button', { name: 'Review again' }).count(), 0);
      }
    },
  );

  await step('bull-board lists the queues, and signing out ends the session', async () => {
    await page.goto(PATHS.board);
    await page.locator('main').getByText('aggregate').first().waitFor();
    await page.goto(PATHS.overview);
    await tabTo(page, 'Sign out');
    await page.goto(PATHS.overview);
    assert.ok(page.url().endsWith(PATHS.signIn));
    await inspect(page, 'sign-in');
  });
}

async function tour(page: Page, screen: string): Promise<void> {
  const stops: [name: string, link: string, shows: string][] = [
    ['overview', 'Overview', '67% (2/3)'],
    ['reviews', 'Reviews', 'Rename a step'],
    ['repositories', 'Repositories', 'acme/shop-1'],
    ['repository', 'acme/shop-1', MARKUP],
    ['review', '#1 Count', `Drop ${MARKUP}`],
    ['feedback', 'Feedback', 'correctness/wrong-value'],
    ['learning', 'Learning', `never write ${MARKUP}`],
    ['audit', 'Audit', 'Nobody has'],
    ['queues', 'Queues', 'Rename a step'],
  ];
  for (const [name, link, shows] of stops) {
    await tabTo(page, link);
    assert.ok((await readMain(page)).includes(shows), `${name} does not show ${shows}`);
    await inspect(page, `${name}-${screen}`);
  }
}
