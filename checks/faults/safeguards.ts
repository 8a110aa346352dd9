import { cp, readFile, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** Edits to the built code, each of which takes one safeguard out. */
export const SAFEGUARDS = {
  'looking-before-writing': {
    file: 'pull/publish/summary.js',
    from: 'await findSummary(conversation)',
    to: 'undefined',
  },
  'rewriting-late-edits': {
    file: 'pull/publish/publish.js',
    from: 'await planRewrite(store, part, error)',
    to: '',
  },
  'waiting-for-late-writes': {
    file: 'pull/publish/doubtful-writes.js',
    from: 'left > 0',
    to: 'false',
  },
  'waiting-for-the-api': {
    file: 'service/jobs/prepare.js',
    from: 'rejectWhileBehind(before?.awaitedPushes ?? [], pull)',
    to: '',
  },
  'recovering-webhooks': {
    file: 'service/upkeep/missed-webhooks.js',
    from: 'await redelivery.listFailed()',
    to: '[]',
  },
  'admitting-failures': {
    file: 'review/aggregate/coverage.js',
    from: 'reason: findFailure(task.id)',
    to: 'reason: undefined',
  },
} as const;

/** Copies the build into `folder` with one safeguard gone, and gives its command. */
export async function buildWithout(name: keyof typeof SAFEGUARDS, folder: string): Promise<string> {
  const { file, from, to } = SAFEGUARDS[name];
  await cp(join(ROOT, 'dist'), join(folder, 'dist'), { recursive: true });
  for (const each of ['node_modules', 'package.json', 'prompts'])
    await symlink(join(ROOT, each), join(folder, each));
  const path = join(folder, 'dist', file);
  const code = await readFile(path, 'utf8');
  if (!code.includes(from)) throw new Error(`${file} no longer holds \`${from}\`.`);
  await writeFile(path, code.replace(from, to));
  return join(folder, 'dist/cli/main.js');
}
