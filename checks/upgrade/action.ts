import assert from 'node:assert/strict';
import { mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { ROOT } from '../../test/one-shot/shell.js';
import type { StandInPull } from '../../test/stand-ins/github/index.js';
import type { Deployment } from '../../test/support/deployment.js';
import { filler, source } from '../../test/support/planted.js';
import { childEnv, GUARD } from '../../test/support/service-process.js';
import { findThread, listThreadNames, plant, readSummary, show } from './shown.js';

/** The Action has no store but its summary's marker, so what it knows of a gone comment or gone code is from there. */
export async function checkAction(app: Deployment, releaseFolder: string): Promise<void> {
  const repository = await app.newRepository();
  const pull = await repository.openPull({ files: plant(['deleted', 'kept', 'mended', 'wrong']) });
  await runAction(app, pull, releaseFolder);
  pull.react(findThread(pull, 'wrong').id, 'maintainer', '-1');
  await runAction(app, pull, releaseFolder);
  pull.deleteComment(findThread(pull, 'wrong').id);
  pull.deleteComment(findThread(pull, 'deleted').id);

  await pull.push({ ...plant(['deleted', 'kept', 'wrong', 'fresh'], 12), 'mended.js': source(filler(3)) });
  await runAction(app, pull, ROOT);
  await show(
    "the new Action reads the old one's marker: no comment is repeated, and a dismissal and a fix are known",
    () => {
      assert.deepEqual(listThreadNames(pull), ['fresh', 'kept', 'mended']);
      assert.match(findThread(pull, 'mended').body, /^> \*\*Fixed/);
      assert.match(readSummary(pull), /^.*3 open findings[^]*False positive by `maintainer`/);
    },
  );
}

async function runAction(
  { github, model, dataDir }: Deployment,
  pull: StandInPull,
  root: string,
): Promise<void> {
  const folder = await mkdtemp(join(dataDir, 'runner-'));
  const files = {
    GITHUB_EVENT_PATH: join(folder, 'event.json'),
    GITHUB_OUTPUT: join(folder, 'output'),
    GITHUB_STEP_SUMMARY: join(folder, 'summary'),
  };
  await writeFile(files.GITHUB_EVENT_PATH, JSON.stringify(pull.event('synchronize').payload));
  await Promise.all([writeFile(files.GITHUB_OUTPUT, ''), writeFile(files.GITHUB_STEP_SUMMARY, '')]);
  const env = childEnv({
    ...files,
    GITHUB_API_URL: github.apiUrl,
    GITHUB_EVENT_NAME: 'pull_request',
    GITHUB_RUN_ATTEMPT: '1',
    RUNNER_TEMP: folder,
    INPUT_GITHUB_TOKEN: github.createToken(pull.repository),
    INPUT_OPENAI_API_KEY: 'key',
    INPUT_OPENAI_BASE_URL: model.url,
    INPUT_MODEL: 'scripted',
  });
  const entry = join(root, 'dist/action/main.js');
  await execa(process.execPath, ['--import', GUARD, entry], { cwd: folder, env, extendEnv: false });
}
