// Runs the real service against a real Gitea, with a scripted model. GITEA names the program, if it is not on PATH.
import '../../test/stand-ins/loopback-only.js';
import { UsageError } from '../../src/domain/errors.js';
import { deployWithGitea } from '../../test/support/gitea-deployment.js';
import { findsPlanted } from '../../test/support/planted.js';
import { checkAdapter } from './adapter.js';
import { checkCommandLine } from './command-line.js';
import { checkRecovery } from './recovery.js';
import { checkDraft, checkFork, checkReview } from './review.js';
import { checkShadow } from './shadow.js';
import { setStage } from './stage.js';
import { checkTalk } from './talk.js';
import { checkRemoval, checkWrongSignature } from './webhooks.js';

const LOG_LINES = 30;

async function check(): Promise<void> {
  // Under a path and with tiny pages, so that every step also proves addresses and paging.
  const deployment = await deployWithGitea({ script: findsPlanted, subPath: '/git', pageSize: 3 });
  const { app } = deployment;
  try {
    const stage = await setStage(deployment);
    await app.serve('all', { DIFFJURY_POLL_SECONDS: '3600' });
    const pull = await checkReview(stage);
    await checkDraft(stage);
    await checkFork(stage);
    await checkTalk(stage);
    await checkWrongSignature(stage);
    await checkRecovery(stage, pull);
    await checkShadow(stage);

    await app.processes.at(-1)?.stop();
    await checkCommandLine(stage);
    await checkAdapter(stage);
    await app.serve();
    await checkRemoval(stage);
  } catch (error) {
    console.log(app.processes.at(-1)?.lines.slice(-LOG_LINES).join('\n'));
    throw error;
  } finally {
    await deployment.stop();
  }
}

await check().catch((error: unknown) => {
  if (!(error instanceof UsageError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
});
