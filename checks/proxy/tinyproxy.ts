import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { UsageError } from '../../src/domain/errors.js';
import { freePort } from '../../test/support/redis.js';

/** The proxy's connections come from this address, which is how a server tells them from direct ones. */
export const PROXY_SOURCE = '127.0.0.2';
export const PROXY_PASSWORD = 'plain-words-for-a-password';

export interface Tinyproxy {
  /** With the user and password. */
  url: string;
  stop(): Promise<void>;
}

/** A real forward proxy that wants a password, and leads only to these ports of `localhost`. */
export async function startTinyproxy(
  folder: string,
  ports: { tunnelled: readonly number[]; plain: readonly number[] },
): Promise<Tinyproxy> {
  const port = await freePort();
  const [config, filter] = [join(folder, 'tinyproxy.conf'), join(folder, 'tinyproxy.filter')];
  await writeFile(filter, `^(http://)?localhost:(${[...ports.tunnelled, ...ports.plain].join('|')})(/|$)\n`);
  const lines = [
    `Port ${port}`,
    'Listen 127.0.0.1',
    `Bind ${PROXY_SOURCE}`,
    `BasicAuth reviewer ${PROXY_PASSWORD}`,
    `Filter "${filter}"`,
    'FilterType ere',
    'FilterURLs On',
    'FilterDefaultDeny Yes',
    ...ports.tunnelled.map((each) => `ConnectPort ${each}`),
  ];
  await writeFile(config, `${lines.join('\n')}\n`);

  const proxy = execa('tinyproxy', ['-d', '-c', config], { reject: false });
  await new Promise<void>((resolve, reject) => {
    proxy.stdout.on('data', (chunk) => String(chunk).includes('Accepting connections') && resolve());
    void proxy.then(({ message }) =>
      reject(new UsageError(`tinyproxy did not start (${message}). On Debian, install tinyproxy-bin.`)),
    );
  });
  return {
    url: `http://reviewer:${PROXY_PASSWORD}@127.0.0.1:${port}`,
    async stop() {
      proxy.kill('SIGKILL');
      await proxy;
    },
  };
}
