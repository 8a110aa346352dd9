import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, extname, join } from 'node:path';
import DataLoader from 'dataloader';
import { execa } from 'execa';
import pLimit from 'p-limit';
import { z } from 'zod';
import { groupBy, unique } from '../../domain/collections.js';
import { ReviewFailure } from '../../domain/errors.js';
import { clip, oneLine } from '../../domain/text.js';
import { type Lint, type Source, syntaxProblem } from './linter.js';

const BATCH_FILES = 100;
const TIMEOUT_MS = 10_000;
const OUTPUT_BYTES = 16 * 1024 * 1024;
/** oxlint is native code, which no limit of V8 reaches. */
const LIMITED = ['/bin/sh', '-c', `ulimit -c 0; ulimit -d ${768 * 1024}; exec "$@"`, 'sh'];
const CONFIG = 'config.json';

const Output = z.object({
  diagnostics: z.array(
    z.object({
      filename: z.string(),
      /** `plugin(rule)`; a syntax error has none, or a compiler's. */
      code: z.string().default(''),
      message: z.string(),
      labels: z.array(z.object({ span: z.object({ line: z.number() }) })).default([]),
    }),
  ),
});
type Reported = z.infer<typeof Output>['diagnostics'];

/**
 * Each run is a Node process, so only one runs at a time, and it takes all the files that have come to
 * wait since the last one began.
 */
export function oxlintRunner(rules: readonly string[]): (sources: readonly Source[]) => Promise<Lint[]> {
  const inTurn = pLimit(1);
  const loader = new DataLoader<Source, Lint>((sources) => inTurn(runOxlint, sources, rules), {
    cache: false,
    maxBatchSize: BATCH_FILES,
    batchScheduleFn: (dispatch) => void inTurn(dispatch),
  });
  return (sources) => Promise.all(sources.map((source) => loader.load(source)));
}

/** The sources are written under numbers, so that none can pass for a configuration or an ignore file. */
async function runOxlint(sources: readonly Source[], rules: readonly string[]): Promise<Lint[]> {
  const folder = await mkdtemp(join(tmpdir(), 'diffjury-lint-'));
  try {
    await writeFile(join(folder, CONFIG), JSON.stringify(buildConfig(rules)));
    const names: string[] = [];
    for (const { path, text } of sources) {
      const name = `${names.length}${extname(path)}`;
      await writeFile(join(folder, name), text);
      names.push(name);
    }
    return await lintBatch(folder, names, rules);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

function buildConfig(rules: readonly string[]): object {
  return {
    plugins: unique(rules.map((rule) => dirname(rule))),
    categories: { correctness: 'off' },
    env: { builtin: true, browser: true, node: true },
    rules: Object.fromEntries(rules.map((rule) => [rule, 'error'])),
  };
}

/** One file can take the whole run down, so a batch that dies is halved until that file stands alone. */
async function lintBatch(folder: string, names: string[], rules: readonly string[]): Promise<Lint[]> {
  const outcome = await run(folder, names);
  if (typeof outcome !== 'string') {
    const byFile = groupBy(outcome, ({ filename }) => filename);
    return names.map((name) => toLint(byFile.get(name) ?? [], rules));
  }
  if (names.length === 1) return [{ problem: outcome }];
  const half = Math.ceil(names.length / 2);
  return [
    ...(await lintBatch(folder, names.slice(0, half), rules)),
    ...(await lintBatch(folder, names.slice(half), rules)),
  ];
}

/** The diagnostics, or why the run died. */
async function run(folder: string, names: string[]): Promise<Reported | string> {
  const script = join(dirname(createRequire(import.meta.url).resolve('oxlint/package.json')), 'bin/oxlint');
  const options = [
    '--config',
    CONFIG,
    '--disable-nested-config',
    '--no-ignore',
    '--threads=1',
    '--format=json',
  ];
  const [program, ...args] = [...(process.platform === 'win32' ? [] : LIMITED), process.execPath, script];
  const result = await execa(program, [...args, ...options, ...names], {
    cwd: folder,
    extendEnv: false,
    env: {},
    stdin: 'ignore',
    timeout: TIMEOUT_MS,
    killSignal: 'SIGKILL',
    maxBuffer: OUTPUT_BYTES,
    reject: false,
  });
  if (result.timedOut) return 'linting it took too long';
  if (result.isMaxBuffer) return 'it has too many faults to list';
  if (result.isTerminated || (result.exitCode ?? 0) > 1)
    return 'it is nested too deeply, or too large, to lint';
  if (!result.stdout.startsWith('{')) {
    throw new ReviewFailure(`oxlint could not run: ${clip(oneLine(result.stdout || result.stderr), 200)}`);
  }
  return Output.parse(JSON.parse(result.stdout)).diagnostics;
}

function toLint(reported: Reported, rules: readonly string[]): Lint {
  const diagnostics = reported.map(({ code, message, labels }) => ({
    code: code.replace(/^(.+)\((.+)\)$/, '$1/$2'),
    message,
    // Where there are several places, the earlier ones are context, such as a declaration.
    line: Math.max(1, ...labels.map(({ span }) => span.line)),
  }));
  const syntaxError = diagnostics.find(({ code }) => !rules.includes(code));
  return syntaxError ? syntaxProblem(syntaxError) : { diagnostics };
}
