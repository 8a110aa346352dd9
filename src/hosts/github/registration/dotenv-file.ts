import { randomUUID } from 'node:crypto';
import { access, constants, readFile, realpath, rename, rm, writeFile } from 'node:fs/promises';
import { parseEnv } from 'node:util';
import { describeError, UsageError } from '../../../domain/errors.js';

// Reads and writes every byte as it is, whatever encoding the user's comments are in.
const BYTES = 'latin1';

// One setting. A quoted value is taken whole, so that a line inside it is not mistaken for another.
const SETTING = /^([ \t]*(?:export[ \t]+)?)([\w.-]+)[ \t]*=[ \t]*(?:"[^"]*"|'[^']*'|`[^`]*`)?.*/gm;

/** Rehearses a save without changing the file. GitHub hands out an App's key only once. */
export async function checkWritable(path: string): Promise<void> {
  await stage(path, { APP_ID: '1', PRIVATE_KEY: 'a\nb\n', WEBHOOK_SECRET: 'c' }, () => Promise.resolve());
}

/** Sets `values` in a dotenv file, keeps every other line, and leaves the file to its owner alone. */
export async function saveSettings(path: string, values: Record<string, string>): Promise<void> {
  await stage(path, values, rename);
}

/** The new text goes to a draft first, so that a full disk cannot cost the settings already there. */
async function stage(
  path: string,
  values: Record<string, string>,
  commit: (draft: string, target: string) => Promise<void>,
): Promise<void> {
  try {
    const { target, text } = await readCurrent(path);
    const draft = `${target}.${randomUUID()}`;
    try {
      await writeFile(draft, withSettings(text, values), { encoding: BYTES, mode: 0o600, flush: true });
      await commit(draft, target);
    } finally {
      await rm(draft, { force: true });
    }
  } catch (error) {
    throw new UsageError(
      `Cannot save the App's credentials to ${path} (${describeError(error)}). ` +
        'Fix that, or name a writable file with --dotenv.',
      { cause: error },
    );
  }
}

async function readCurrent(path: string): Promise<{ target: string; text: string }> {
  try {
    await access(path, constants.W_OK);
    return { target: await realpath(path), text: await readFile(path, BYTES) };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return { target: path, text: '' };
    throw error;
  }
}

function withSettings(text: string, values: Record<string, string>): string {
  const lines = new Map(Object.entries(values).map(([name, value]) => [name, `${name}=${quoted(value)}`]));
  const replaced = new Set<string>();
  let result = text.replace(SETTING, (setting, prefix: string, name: string) => {
    const line = lines.get(name);
    if (line === undefined) return setting;
    replaced.add(name);
    return prefix + line;
  });

  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  if (result !== '' && !result.endsWith('\n')) result += newline;
  for (const [name, line] of lines) if (!replaced.has(name)) result += line + newline;

  const readBack = parseEnv(result) as Record<string, string | undefined>;
  const lost = Object.keys(values).find((name) => readBack[name] !== values[name]);
  if (lost)
    throw new Error(`${lost} would not be read back; look for an unclosed quote or a line with no "="`);
  return result;
}

/** Node and Docker Compose agree on these three forms. Compose expands `$` in all but the last. */
function quoted(value: string): string {
  if (/^[\w./:+=-]*$/.test(value)) return value;
  return value.includes('\n') ? `"${value.replaceAll('\n', '\\n')}"` : `'${value}'`;
}
