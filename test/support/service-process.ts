import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
export const GUARD = fileURLToPath(new URL('../stand-ins/loopback-only.js', import.meta.url));

export type Settings = Record<string, string | undefined>;
export type LogLine = Record<string, unknown> & { msg: string };

/** All that a child is given of this process's environment, so that no real credential reaches it. */
export function childEnv(settings: Settings): Settings {
  return { PATH: process.env.PATH, TMPDIR: process.env.TMPDIR, ...settings };
}

/** The built `diffjury serve`, in a process of its own that can reach only loopback. */
export class ServiceProcess {
  /** Everything that it wrote to stderr. */
  readonly lines: string[] = [];
  url = '';
  private readonly exit: Promise<unknown[]>;

  private constructor(private readonly child: ChildProcess) {
    this.exit = once(child, 'exit');
  }

  static async start(
    args: readonly string[],
    settings: Settings,
    cli = CLI,
    nodeFlags: readonly string[] = [],
  ): Promise<ServiceProcess> {
    const child = spawn(process.execPath, [...nodeFlags, '--import', GUARD, cli, 'serve', ...args], {
      cwd: settings.DIFFJURY_DATA_DIR ?? tmpdir(),
      env: childEnv(settings),
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    const service = new ServiceProcess(child);
    await new Promise<void>((resolve, reject) => {
      createInterface(child.stderr).on('line', (line) => {
        service.lines.push(line);
        if (!line.includes('diffjury is ready')) return;
        service.url = (JSON.parse(line) as { url?: string }).url ?? '';
        resolve();
      });
      child.once('close', () => reject(new Error(`serve ended early:\n${service.lines.join('\n')}`)));
    });
    return service;
  }

  get pid(): number {
    return this.child.pid ?? 0;
  }

  get log(): LogLine[] {
    return this.lines.filter((line) => line.startsWith('{')).map((line) => JSON.parse(line) as LogLine);
  }

  /** Gives the exit code, which is null after SIGKILL. */
  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> {
    this.child.kill(signal);
    return (await this.exit)[0] as number | null;
  }
}
