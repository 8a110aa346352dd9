import { execFile } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { modelSettings } from '../api/shop.js';
import { ROOT } from '../one-shot/shell.js';
import { isolatedGitEnv } from '../stand-ins/repository.js';
import { CLI, GUARD } from '../support/service-process.js';
import { LabelledShop } from './labelled-shop.js';

const JOBS = 12;

let shop: LabelledShop;
beforeAll(async () => void (shop = await LabelledShop.create()));
afterAll(() => shop.remove());

// In a process of its own, since Node writes a warning to the process's stderr.
it('prints no warning with --jobs 12', async () => {
  let release = (): void => undefined;
  const allWaiting = new Promise<void>((resolve) => (release = resolve));
  shop.model.script = async () => {
    if (shop.model.calls.length === JOBS) release();
    await allWaiting;
    return { findings: [] };
  };
  await writeFile(shop.path('cases.jsonl'), JSON.stringify(shop.clean));
  const options = ['--repos', shop.path('.'), '--no-specialists', '--repeat', `${JOBS}`, '--jobs', `${JOBS}`];
  const { stderr } = await promisify(execFile)(
    process.execPath,
    ['--import', GUARD, CLI, 'eval', shop.path('cases.jsonl'), ...options],
    { cwd: ROOT, env: { ...isolatedGitEnv(), ...modelSettings(shop.model.url) } },
  );
  expect(stderr).toContain('[12/12]');
  expect(stderr).not.toContain('Warning');
}, 60_000);
