import assert from 'node:assert/strict';
import { eventually } from '../../test/support/eventually.js';
import { step } from '../step.js';
import { REPOSITORY, type Stage } from './stage.js';

export async function checkWrongSignature({ app }: Stage): Promise<void> {
  await step('a wrong signature is turned down, with the fix', async () => {
    const response = await fetch(`${app.processes.at(-1)?.url}/api/gitea/webhooks`, {
      method: 'POST',
      headers: { 'x-gitea-event': 'repository', 'x-gitea-signature': '0'.repeat(64) },
      body: JSON.stringify({ action: 'deleted' }),
    });
    assert.equal(response.status, 400);
    assert.match(await response.text(), /GITEA_WEBHOOK_SECRET/);
  });
}

export async function checkRemoval({ app, maintainer }: Stage): Promise<void> {
  await step('what is stored for a repository goes when it is deleted', async () => {
    assert.equal((await app.store.repositories.all()).length, 1);
    // A repository's own webhooks are deleted with it, before they can say so.
    await maintainer.api('POST', '/user/hooks', {
      type: 'gitea',
      active: true,
      events: ['repository'],
      config: {
        url: `${app.processes.at(-1)?.url}/api/gitea/webhooks`,
        content_type: 'json',
        secret: app.settings.GITEA_WEBHOOK_SECRET,
      },
    });
    await maintainer.api('DELETE', `/repos/${REPOSITORY}`);
    await eventually('it is forgotten', async () => (await app.store.repositories.all()).length === 0);
  });
}
