import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import type { Report } from '../../src/domain/report.js';
import { median } from '../../src/domain/median.js';
import { TestRepository } from '../../test/stand-ins/repository.js';
import type { Deployment } from '../../test/support/deployment.js';
import { findsPlanted } from '../../test/support/planted.js';
import { childEnv, CLI, GUARD, type Settings } from '../../test/support/service-process.js';
import { change, codebase, UNCAPPED, withDeployment } from './codebase.js';
import { Footprint, type Peak } from './footprint.js';
import type { Row } from './row.js';

const RUNS = 5;
const PEERS_ANSWER = 'review:\n  key_issues_to_review: []\n  security_concerns: |\n    No\n';

interface Cost extends Peak {
  seconds: number;
}

/** The medians of several runs of a command, whose output must pass `isSound`. */
async function costOf(
  [file = '', ...args]: string[],
  cwd: string,
  settings: Settings,
  isSound: (stdout: string) => boolean,
): Promise<Cost> {
  const runs: Cost[] = [];
  while (runs.length < RUNS) {
    const startedAt = performance.now();
    const child = execa(file, args, {
      cwd,
      env: childEnv(settings),
      extendEnv: false,
      stdin: 'ignore',
      reject: false,
    });
    const footprint = new Footprint(child.pid ?? 0, 20);
    const { stdout, stderr } = await child;
    runs.push({ seconds: (performance.now() - startedAt) / 1000, ...footprint.stop() });
    if (!isSound(stdout))
      throw new Error(`${file} went wrong:\n${stdout.slice(-2000)}\n${stderr.slice(-2000)}`);
  }
  const middle = (key: keyof Cost): number => median(runs.map((run) => run[key]));
  return { seconds: middle('seconds'), megabytes: middle('megabytes'), summed: middle('summed') };
}

async function withChange<Result>(
  files: number,
  work: (repository: TestRepository) => Promise<Result>,
): Promise<Result> {
  const repository = await TestRepository.create(codebase(2 * files));
  await repository.switch('feature');
  await repository.commit(change(files, 1, 'minor'));
  return work(repository).finally(() => repository.remove());
}

function costOfReview({ dir }: TestRepository, files: number, settings: Settings): Promise<Cost> {
  const command = [
    process.execPath,
    '--import',
    GUARD,
    CLI,
    'review',
    '--base',
    'main',
    '--head',
    'feature',
    '--format',
    'json',
  ];
  return costOf(command, dir, settings, (stdout) => {
    const report = JSON.parse(stdout) as Report;
    return (
      report.status === 'complete' &&
      report.files.filter(({ status }) => status === 'reviewed').length === files
    );
  });
}

function rowsOf(name: string, { seconds, megabytes, summed }: Cost, most: Partial<Cost> = {}): Row[] {
  return [
    { measure: `${name}: time`, value: seconds, unit: ' s', most: most.seconds },
    { measure: `${name}: peak memory`, value: megabytes, unit: ' MB', most: most.megabytes },
    { measure: `${name}: peak of summed RSS`, value: summed, unit: ' MB', most: most.summed },
  ];
}

function ratiosOf(name: string, ours: Cost, base: Cost, most: Partial<Cost>): Row[] {
  const ratios = {
    seconds: ours.seconds / base.seconds,
    megabytes: ours.megabytes / base.megabytes,
    summed: ours.summed / base.summed,
  };
  return rowsOf(name, ratios, most).map((row) => ({ ...row, unit: '×' }));
}

export async function modelFree(): Promise<Row[]> {
  const cost = await withChange(10, (repository) => costOfReview(repository, 10, {}));
  return rowsOf('10 files with no model', cost, { seconds: 2, megabytes: 300 });
}

export function scale(): Promise<Row[]> {
  return withDeployment(findsPlanted, { operator: { budget: UNCAPPED.budget } }, async ({ settings }) => {
    const costAt = (files: number): Promise<Cost> =>
      withChange(files, (repository) => costOfReview(repository, files, settings));
    const [small, large] = [await costAt(100), await costAt(1000)];
    return [
      ...rowsOf('100 files', small),
      ...rowsOf('1,000 files', large),
      ...ratiosOf('1,000 over 100', large, small, { seconds: 11, megabytes: 11 }),
    ];
  });
}

/** PR_AGENT names the `pr-agent` command. */
export async function peer(): Promise<Row[]> {
  const command = process.env.PR_AGENT;
  if (!command) {
    console.log(
      '\nPR-Agent was not measured. Install it with `pip install pr-agent`, and set PR_AGENT to its command.',
    );
    return [];
  }
  const script: typeof findsPlanted = (call) => (call.role ? findsPlanted(call) : { text: PEERS_ANSWER });
  return withDeployment(script, {}, (app) =>
    withChange(10, async (repository) => {
      const [ours, theirs] = [
        await costOfReview(repository, 10, app.settings),
        await costOfPeer(command, repository, app),
      ];
      return [
        ...rowsOf('diffjury', ours),
        ...rowsOf('PR-Agent', theirs),
        ...ratiosOf('diffjury over PR-Agent', ours, theirs, { seconds: 1 / 5, megabytes: 0.5, summed: 0.5 }),
      ];
    }),
  );
}

async function costOfPeer(
  command: string,
  repository: TestRepository,
  { model, dataDir }: Deployment,
): Promise<Cost> {
  const diff = join(dataDir, 'change.diff');
  await writeFile(diff, `${await repository.git('diff', 'main', 'feature')}\n`);
  const settings = {
    HOME: dataDir,
    OPENAI__KEY: 'none',
    OPENAI__API_BASE: model.url,
    CONFIG__MODEL: 'openai/scripted',
    CONFIG__FALLBACK_MODELS: '[]',
    CONFIG__CUSTOM_MODEL_MAX_TOKENS: '128000',
    // It would download a price list and a tokenizer. Python has no guard of ours, so a dead proxy stops the rest.
    LITELLM_LOCAL_MODEL_COST_MAP: 'True',
    https_proxy: 'refused://loopback-only',
    http_proxy: 'refused://loopback-only',
    no_proxy: '127.0.0.1',
    TIKTOKEN_CACHE_DIR: process.env.TIKTOKEN_CACHE_DIR,
  };
  return costOf([command, '--diff-file', diff, 'review'], repository.dir, settings, (stdout) =>
    stdout.includes('No security concerns'),
  );
}
