import assert from 'node:assert/strict';
import type { Report } from '../../src/domain/report.js';
import { eventually } from '../../test/support/eventually.js';
import { fault, source } from '../../test/support/planted.js';
import { step } from '../step.js';
import { openPull, type Stage } from './stage.js';

/** No service is running. */
export async function checkClosed(stage: Stage): Promise<void> {
  const { app, author, maintainer } = stage;
  await step('review ADDRESS reads a pull request that was merged in any way, or closed', async () => {
    for (const ending of ['merge', 'squash', 'rebase', 'closed']) {
      const files = { [`src/${ending}.js`]: source(fault({ name: ending })) };
      const pull = await openPull(stage, author, `ended-by-${ending}`, files);
      const merge = { Do: ending, force_merge: true, delete_branch_after_merge: true };
      const end = (): Promise<unknown> =>
        ending === 'closed'
          ? maintainer.api('PATCH', pull.path, { state: 'closed' })
          : maintainer.api('POST', `${pull.path}/merge`, merge);
      // Gitea refuses a merge until it has looked for conflicts.
      await eventually(`it is ${ending}`, () =>
        end().then(
          () => true,
          () => false,
        ),
      );
      const { stdout, stderr } = await app.run(['review', pull.url, '--format', 'json']);
      assert.match(stdout, new RegExp(`Planted ${ending}`), stderr);
      const reviewed = (JSON.parse(stdout) as Report).files.map(({ path }) => path);
      assert.deepEqual(reviewed, Object.keys(files));
      assert.deepEqual(await pull.listSummaries(), []);
    }
  });
}
