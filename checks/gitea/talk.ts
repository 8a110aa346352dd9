import assert from 'node:assert/strict';
import { Variables } from '../../src/config/variables.js';
import { parseAddress } from '../../src/hosts/address.js';
import { readPostedFindings } from '../../src/pull/posted-findings.js';
import { eventually } from '../../test/support/eventually.js';
import { resolveInBrowser } from '../../test/support/gitea-browser.js';
import { fault, filler, findsPlanted, source } from '../../test/support/planted.js';
import { step } from '../step.js';
import { openPull, type Stage, waitForStatus } from './stage.js';

const GUARD = 'assertPositive(amount);';

/** Gitea sends no webhook for a resolved thread and the service is not polling, so a comment follows each. */
export async function checkTalk(stage: Stage): Promise<void> {
  const { app, gitea, author, maintainer } = stage;
  const faults = [fault({ name: 'debt' }), filler(3), fault({ name: 'typo', severity: 'minor' })];
  const pull = await openPull(stage, author, 'talk', { 'src/pay.js': source(GUARD, ...faults) });
  await waitForStatus(stage, pull, 'failure');
  const countSaid = async (words: string): Promise<number> =>
    [...(await pull.listComments()), ...(await pull.listLineComments())].filter(({ body }) =>
      body.includes(words),
    ).length;
  const waitUntilSaidOnce = async (words: string): Promise<void> => {
    await eventually(`"${words}" is said`, async () => (await countSaid(words)) > 0);
    await app.settle();
    assert.equal(await countSaid(words), 1);
  };

  await step('a mention in the conversation is answered from the code, and thanks are not', async () => {
    app.model.calls = [];
    await pull.comment(author, '@diffjury thanks!');
    await pull.comment(author, '@diffjury what does this change do?');
    await waitUntilSaidOnce('It is planted on that line.');
    assert.deepEqual(
      app.model.calls.map(({ text }) => text.includes(GUARD)),
      [true],
    );
  });

  await step(
    "the open findings are listed by the pull request's address, with the author's token",
    async () => {
      const { server, repository, number } = parseAddress(
        pull.url,
        new Variables({ GITEA_URL: gitea.url, GITEA_TOKEN: author.token }),
      );
      const posted = await readPostedFindings(await server.findRepository(server, repository), number);
      assert.deepEqual(
        posted?.findings.map(({ title }) => title),
        ['Planted debt', 'Planted typo'],
      );
    },
  );

  await step(
    'a thread resolved by hand ignores a minor finding, and one that blocks is explained',
    async () => {
      for (const name of ['debt', 'typo'])
        await resolveInBrowser(maintainer, pull.url, (await pull.getFault(name)).id, true);
      await pull.comment(maintainer, 'I have tidied up.');
      await waitUntilSaidOnce('Resolving this thread');
      assert.match((await pull.getFault('typo')).body, /Ignored\*\*, says `maintainer`/);
      assert.equal((await pull.getStatus())?.status, 'failure');
    },
  );

  await step(
    'a concession to the author says who can dismiss, and one to a maintainer withdraws',
    async () => {
      app.model.script = ({ role }) =>
        role === 'answerer'
          ? { json: { answer: 'Line 1 prevents it.', concedes: true } }
          : { json: { verdict: 'refuted', reason: 'The amount is checked first.', quote: GUARD } };
      const debt = await pull.getFault('debt');
      await pull.reply(author, debt, 'The amount is checked above.');
      await waitUntilSaidOnce('Line 1 prevents it.');
      assert.equal((await pull.getStatus())?.status, 'failure');

      await pull.reply(maintainer, debt, 'The author is right, see line 1.');
      await waitForStatus(stage, pull, 'success');
      await waitUntilSaidOnce(GUARD);
      assert.match((await pull.getFault('debt')).body, /^> \*\*Withdrawn\*\*\./);
    },
  );
  app.model.script = findsPlanted;
}
