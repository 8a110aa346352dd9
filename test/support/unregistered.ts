import { execa } from 'execa';
import { eventually } from './eventually.js';
import { childEnv, CLI, GUARD, type Settings } from './service-process.js';

export interface Unregistered {
  /** To the set-up page. */
  link: string;
  waitFor(text: string): Promise<void>;
  stop(): Promise<void>;
}

/** Starts `diffjury serve` with no host, so that it offers to register a GitHub App. */
export async function startUnregistered(cwd: string, settings: Settings): Promise<Unregistered> {
  const options = { cwd, env: childEnv(settings), extendEnv: false, reject: false };
  const service = execa(process.execPath, ['--import', GUARD, CLI, 'serve'], options);
  let printed = '';
  service.stderr.on('data', (chunk) => (printed += String(chunk)));
  const waitFor = (text: string): Promise<void> =>
    eventually(`it prints "${text}"`, () => printed.includes(text));
  const stop = async (): Promise<void> => {
    service.kill();
    await service;
  };
  await waitFor('?key=').catch(async (error: unknown) => {
    await stop();
    throw error;
  });
  return { link: /http:\S+/.exec(printed)?.[0] ?? '', waitFor, stop };
}
