import { expect, test } from '@jest/globals';
import { PULL_REQUEST, SCRIPT, SHOP } from '../demo/shop.js';
import { Deployment } from './support/deployment.js';

test('the demo shows an overview, a comment for each problem, and a note', async () => {
  const app = await Deployment.create({ script: SCRIPT });
  try {
    await app.serve();
    const pull = await (await app.newRepository(SHOP, 'shop')).openPull(PULL_REQUEST);
    await app.send(pull.event('opened'));
    const summary = pull.summaries()[0]?.body;

    expect(summary).toContain('3 findings (1 critical, 2 major)');
    expect(summary).toContain('**What changes:** Orders are now filtered');
    expect(summary).toMatch(/<summary>1 note<\/summary>\s+- .*No test checks/);
    expect(pull.reviewComments).toHaveLength(3);
    expect(pull.reviewComments.find(({ path }) => path === 'src/cart.js')?.body).toMatch(
      /never charged.*Also at/s,
    );
  } finally {
    await app.stop();
  }
});
