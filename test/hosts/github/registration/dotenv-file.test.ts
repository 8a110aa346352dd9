import { lstat, mkdtemp, readdir, readFile, rm, stat, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import { checkWritable, saveSettings } from '../../../../src/hosts/github/registration/dotenv-file.js';

const VALUES = { APP_ID: '7', PRIVATE_KEY: 'first line\nab+/=\n', WEBHOOK_SECRET: 'a$&b #c' };
const [ID, KEY, SECRET] = ['APP_ID=7', 'PRIVATE_KEY="first line\\nab+/=\\n"', "WEBHOOK_SECRET='a$&b #c'"];
const ALL = `${ID}\n${KEY}\n${SECRET}\n`;

let folder: string;
let path: string;

beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), 'diffjury-dotenv-'));
  path = join(folder, '.env');
});

afterEach(() => rm(folder, { recursive: true }));

describe('saving settings', () => {
  it.each([
    ['ends an unfinished last line', 'PORT=1', `PORT=1\n${ALL}`],
    ['fills placeholders where they stand', 'APP_ID=\nPRIVATE_KEY=""\nWEBHOOK_SECRET=\nA=1\n', `${ALL}A=1\n`],
    ['keeps CRLF', 'APP_ID=\r\n\r\nA=1\r\n', `${ID}\r\n\r\nA=1\r\n${KEY}\r\n${SECRET}\r\n`],
    ['keeps comments in any encoding', '# caf\xe9\n# APP_ID=\n', `# caf\xe9\n# APP_ID=\n${ALL}`],
    ['replaces a value of several lines', 'APP_ID=1\nPRIVATE_KEY="old\nkey=\n"\n', ALL],
    ['leaves the inside of other values', 'A="x\nAPP_ID=1\n"\n', `A="x\nAPP_ID=1\n"\n${ALL}`],
    ['replaces every repeat', 'export APP_ID=1\nAPP_ID = 2\n', `export ${ID}\n${ALL}`],
  ])('%s', async (_, before, after) => {
    await writeFile(path, before, { encoding: 'latin1', mode: 0o644 });
    await saveSettings(path, VALUES);

    expect(await readFile(path, 'latin1')).toBe(after);
    expect({ ...parseEnv(await readFile(path, 'utf8')) }).toMatchObject(VALUES);
    expect((await stat(path)).mode & 0o777).toBe(0o600);
  });

  it('writes through a symbolic link', async () => {
    await writeFile(join(folder, 'real'), '');
    await symlink('real', path);
    await saveSettings(path, VALUES);

    expect((await lstat(path)).isSymbolicLink()).toBe(true);
    expect(await readFile(join(folder, 'real'), 'utf8')).toBe(ALL);
  });
});

describe('checking the file beforehand', () => {
  it('leaves nothing behind', async () => {
    await checkWritable(path);

    expect(await readdir(folder)).toEqual([]);
  });

  it('refuses a file whose unclosed quote would swallow the key', async () => {
    await writeFile(path, 'OPENAI_API_KEY="abc\n');

    await expect(checkWritable(path)).rejects.toThrow('unclosed quote');
  });
});
