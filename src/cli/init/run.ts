import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { buildJsonSchema } from '../../api/json-schemas.js';
import { CONFIG_PATHS } from '../../config/repository.js';
import { describeError, UsageError } from '../../domain/errors.js';
import { LocalRefs } from '../../git/local-refs.js';
import { type Context, EXIT } from '../context.js';
import { TEMPLATE } from './template.js';

export interface InitOptions {
  repo?: string;
  schema?: boolean;
}

const [CONFIG_PATH] = CONFIG_PATHS;
const FOLDER = posix.dirname(CONFIG_PATH);
const SCHEMA_NAME = 'diffjury.schema.json';

/** It never changes a configuration that exists, nor writes one that would take its place. */
export async function runInit(
  { repo = '.', schema }: InitOptions,
  { env, stdout }: Context,
): Promise<number> {
  const top = await (await LocalRefs.open(repo, env)).workTree();
  await mkdir(join(top, FOLDER), { recursive: true }).catch(cannotWrite);
  const inFolder = (await readdir(join(top, FOLDER))).map((name) => `${FOLDER}/${name}`);
  const existing = [...inFolder, ...(await readdir(top))].find((path) =>
    CONFIG_PATHS.some((known) => known === path.toLowerCase()),
  );
  if (existing && !schema)
    throw new UsageError(`${existing} exists already. Edit it, or delete it and run this again.`);

  if (schema) {
    const text = JSON.stringify(buildJsonSchema('repository.schema.json'), undefined, 2);
    await writeFile(join(top, FOLDER, SCHEMA_NAME), `${text}\n`).catch(cannotWrite);
    stdout.write(`Wrote ${FOLDER}/${SCHEMA_NAME}.\n`);
  }
  if (existing) {
    const line = pointToSchema(existing);
    stdout.write(`${existing} was left as it is. An editor finds the schema by this line in it:\n${line}\n`);
  } else {
    const text = schema ? `${pointToSchema(CONFIG_PATH)}\n${TEMPLATE}` : TEMPLATE;
    await writeFile(join(top, CONFIG_PATH), text, { flag: 'wx' }).catch(cannotWrite);
    stdout.write(`Wrote ${CONFIG_PATH}. It applies once it is on the default branch.\n`);
  }
  return EXIT.done;
}

function pointToSchema(configPath: string): string {
  const path = posix.relative(posix.dirname(configPath), `${FOLDER}/${SCHEMA_NAME}`);
  return `# yaml-language-server: $schema=${path}`;
}

function cannotWrite(error: unknown): never {
  throw new UsageError(
    `Cannot write in ${FOLDER}, which must be a folder that you may write to: ${describeError(error)}.`,
  );
}
