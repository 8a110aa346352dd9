import { readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path/posix';
import { pathToFileURL } from 'node:url';
import { unique } from '../../domain/collections.js';
import { clip, oneLine } from '../../domain/text.js';
import { STDOUT_FILE } from '../process/stdout-file.js';
import { type Lint, syntaxProblem } from './linter.js';

const OUTPUT_BYTES = 16 * 1024 * 1024;
const CONFIG = 'config.json';
const FLAGS = ['--config', CONFIG, '--disable-nested-config', '--no-ignore', '--threads=1', '--format=json'];
const BINDINGS = new URL(
  'dist/bindings.js',
  pathToFileURL(createRequire(import.meta.url).resolve('oxlint/package.json')),
);

type Command = (args: string[], ...hooks: (() => unknown)[]) => Promise<boolean>;

const skip = (): null => null;
/** The command's six hooks for plugins in JavaScript, of which we have none. The fourth is awaited. */
const HOOKS = [skip, skip, skip, () => Promise.resolve(), skip, skip];

/** oxlint has no API, so its version is pinned. The names of these exports are minified. */
const command = Object.values((await import(BINDINGS.href)) as Record<string, Command>).find(
  ({ name }) => name === 'lint',
);

let writtenConfig: string | undefined;

interface Output {
  diagnostics: {
    /** `plugin(rule)`; a syntax error has none, or a compiler's. */
    code?: string;
    message: string;
    labels?: { span: { line: number } }[];
  }[];
}

interface Request {
  text: string;
  extension: string;
  rules: readonly string[];
}

/**
 * Runs oxlint's command inside the analysis process, which takes 2 ms where a process of its own takes 70.
 * The source gets a fixed name, so that it cannot pass for a configuration or an ignore file.
 */
export async function checkScript({ text, extension, rules }: Request): Promise<Lint> {
  const name = `source${extension}`;
  const config = JSON.stringify(buildConfig(rules));
  // On ext4, writing over a file waits for the disk.
  if (config !== writtenConfig) writeFileSync(CONFIG, config);
  writtenConfig = config;
  writeFileSync(name, text);
  try {
    await command?.([...FLAGS, name], ...HOOKS);
    if (statSync(STDOUT_FILE).size > OUTPUT_BYTES) return { problem: 'it has too many faults to list' };
    return parseOutput(readFileSync(STDOUT_FILE, 'utf8'), rules);
  } finally {
    rmSync(name);
    truncateSync(STDOUT_FILE);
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

function parseOutput(output: string, rules: readonly string[]): Lint {
  if (!output.startsWith('{')) return { problem: `oxlint could not run: ${clip(oneLine(output), 200)}` };
  const diagnostics = (JSON.parse(output) as Output).diagnostics.map(
    ({ code = '', message, labels = [] }) => ({
      code: code.replace(/^(.+)\((.+)\)$/, '$1/$2'),
      message,
      // Where there are several places, the earlier ones are context, such as a declaration.
      line: Math.max(1, ...labels.map(({ span }) => span.line)),
    }),
  );
  const syntaxError = diagnostics.find(({ code }) => !rules.includes(code));
  return syntaxError ? syntaxProblem(syntaxError) : { diagnostics };
}
