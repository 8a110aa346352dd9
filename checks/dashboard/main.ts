// Drives the set-up page and the dashboard in Chromium. With a folder as its argument, it also saves a picture of each page there.
import '../../test/stand-ins/loopback-only.js';
import assert from 'node:assert/strict';
import { loadHistory } from '../../bench/history-loader.js';
import { PATHS } from '../../src/dashboard/paths.js';
import { Deployment } from '../../test/support/deployment.js';
import { TOKEN } from '../../test/support/operator.js';
import { launch, SCREENS } from '../chromium.js';
import { step } from '../step.js';
import { type Open, signIn } from './browser.js';
import { checkHistory } from './history.js';
import { checkNewService } from './new-service.js';
import { checkSetUp } from './set-up.js';

const browser = await launch();
const complaints: string[] = [];

async function withService(
  prepare: (app: Deployment) => Promise<unknown>,
  check: (open: Open, app: Deployment) => Promise<void>,
): Promise<void> {
  const app = await Deployment.create({ settings: { DIFFJURY_DASHBOARD_TOKEN: TOKEN } });
  try {
    await prepare(app);
    const { url } = await app.serve();
    await check(
      (screen, path = PATHS.overview) => signIn(browser, url, SCREENS[screen], complaints, path),
      app,
    );
  } finally {
    await app.stop();
  }
}

try {
  await checkSetUp(browser);
  await withService(() => Promise.resolve(), checkNewService);
  await withService(
    ({ store }) => loadHistory(store.redis, { weeks: 6, pullsAWeek: 40, repositories: 4, installations: 2 }),
    checkHistory,
  );
  await step('no outside request, no broken policy, and no token in an address', () =>
    Promise.resolve(assert.deepEqual(complaints, [])),
  );
} finally {
  await browser.close();
}
