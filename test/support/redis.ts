import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';

export interface TestRedis {
  url: string;
  /** Ends the server with SIGKILL and leaves its files. */
  kill(): Promise<void>;
  /** Starts it again, on the same port and files. */
  start(): Promise<void>;
  restart(): Promise<void>;
  /** Ends the server and deletes its files. */
  stop(): Promise<void>;
}

type Kill = () => Promise<void>;

/** A throw-away redis-server on a free loopback port. */
export async function startTestRedis(args: readonly string[] = []): Promise<TestRedis> {
  const folder = await mkdtemp(join(tmpdir(), 'diffjury-redis-'));
  const first = await launchOnFreePort(folder, args);
  let running: Kill | undefined = first.kill;

  const kill = async (): Promise<void> => {
    await running?.();
    running = undefined;
  };
  const start = async (): Promise<void> => {
    running ??= await launch(folder, first.port, args);
  };
  return {
    url: `redis://127.0.0.1:${first.port}`,
    kill,
    start,
    restart: () => kill().then(start),
    stop: () => kill().then(() => rm(folder, { recursive: true, force: true, maxRetries: 3 })),
  };
}

/** Another process can take a port between the probe and the launch. */
async function launchOnFreePort(
  folder: string,
  args: readonly string[],
  attempts = 5,
): Promise<{ port: number; kill: Kill }> {
  const port = await freePort();
  try {
    return { port, kill: await launch(folder, port, args) };
  } catch (error) {
    if (attempts === 1 || !String(error).includes('already in use')) throw error;
    return launchOnFreePort(folder, args, attempts - 1);
  }
}

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

async function launch(folder: string, port: number, args: readonly string[]): Promise<Kill> {
  // Without fsync a write still reaches the kernel before its reply, so it survives SIGKILL.
  const persistence = ['--appendonly', 'yes', '--appendfsync', 'no', '--save', ''];
  const server = execa(
    'redis-server',
    ['--bind', '127.0.0.1', '--port', String(port), ...persistence, ...args],
    {
      cwd: folder,
      reject: false,
    },
  );
  await new Promise<void>((resolve, reject) => {
    let output = '';
    server.stdout.on('data', (chunk) => {
      output += String(chunk);
      if (output.includes('Ready to accept connections')) resolve();
    });
    void server.then(({ message }) => reject(new Error(`redis-server did not start: ${message}`)));
  });
  return async () => {
    server.kill('SIGKILL');
    await server;
  };
}
