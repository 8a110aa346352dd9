import { type ChildProcess, fork } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Reply, type Request, TOO_DEEP } from './operations.js';
import { lowerPriority } from './priority.js';
import { STDOUT_FILE } from './stdout-file.js';

// Through `dist`, so that it is also found when this file runs from `src`.
const SCRIPT = new URL('../../../dist/analysis/process/child.js', import.meta.url);

const HEAP_MB = 384;
const WASM_PAGES = (512 * 1024) / 64;
const NODE_FLAGS = [
  `--max-old-space-size=${HEAP_MB}`,
  '--max-semi-space-size=8',
  '--heap-growing-percent=50',
  '--single-threaded-gc',
  '--v8-pool-size=1',
  `--wasm-max-mem-pages=${WASM_PAGES}`,
];
/** oxlint is native code, which no limit of V8 reaches. */
const LIMITED = ['/bin/sh', '-c', `ulimit -c 0; ulimit -d ${1024 * 1024}; exec "$@"`, 'sh'];

export interface ProcessLimits {
  /** For one request, counted from its turn. */
  deadlineMs: number;
  /** Wasm memory never shrinks, so the process is replaced after this many requests or at this size. */
  requests: number;
  rssBytes: number;
  /** Whether it leaves busy cores to its parent. */
  isLowPriority?: boolean;
}

/** One life of the analysis process. It reads untrusted code, so it inherits no environment. */
export class Worker {
  private readonly child: ChildProcess;
  private readonly ended: Promise<void>;
  /** It answers in order, so a hang or a crash is the fault of the first. */
  private readonly waiting: ((reply?: Reply) => void)[] = [];
  private deadline?: NodeJS.Timeout;
  private answered = 0;
  alive = true;

  constructor(private readonly limits: ProcessLimits) {
    const folder = mkdtempSync(join(tmpdir(), 'diffjury-analysis-'));
    const stdout = openSync(join(folder, STDOUT_FILE), 'a');
    const [execPath, ...execArgv] = [
      ...(process.platform === 'win32' ? [] : LIMITED),
      process.execPath,
      ...NODE_FLAGS,
    ];
    this.child = fork(SCRIPT, [folder], {
      execPath,
      execArgv,
      cwd: folder,
      // With huge pages, oxlint's allocator holds 2 MB wherever it has touched a byte.
      env: { MIMALLOC_ALLOW_THP: '0' },
      stdio: ['ignore', stdout, 'ignore', 'ipc'],
      serialization: 'advanced',
    });
    closeSync(stdout);
    if (limits.isLowPriority) lowerPriority(this.child);
    this.child.on('message', (reply: Reply) => this.answer(reply));
    this.ended = new Promise((resolve) => {
      const end = (_: unknown, signal?: NodeJS.Signals | null): void => {
        rmSync(folder, { recursive: true, force: true });
        // That is how native code runs out of stack.
        this.fail(signal === 'SIGSEGV' ? TOO_DEEP : 'the analysis process crashed or ran out of memory');
        resolve();
      };
      this.child.on('close', end).on('error', end);
    });
    // While a request is open, its deadline's timer keeps the parent alive.
    this.child.unref();
    this.child.channel?.unref();
  }

  /** Never rejects: a crash or a missed deadline is a reply too. Undefined if the process ended before its turn. */
  ask(request: Request): Promise<Reply | undefined> {
    return new Promise((resolve) => {
      if (this.waiting.push(resolve) === 1) this.beginTurn();
      // A process that has died says so by closing.
      this.child.send(request, () => undefined);
    });
  }

  stop(): Promise<void> {
    this.alive = false;
    clearTimeout(this.deadline);
    for (const giveBack of this.waiting.splice(0)) giveBack();
    this.child.ref();
    this.child.channel?.ref();
    this.child.kill('SIGKILL');
    return this.ended;
  }

  private beginTurn(): void {
    this.deadline = setTimeout(() => this.fail('its analysis took too long'), this.limits.deadlineMs);
  }

  private answer(reply: Reply): void {
    clearTimeout(this.deadline);
    this.waiting.shift()?.(reply);
    this.answered += 1;
    const isWorn = this.answered >= this.limits.requests || reply.rssBytes > this.limits.rssBytes;
    if (isWorn || ('failure' in reply && reply.broken)) void this.stop();
    else if (this.waiting.length > 0) this.beginTurn();
  }

  private fail(failure: string): void {
    this.answer({ failure, broken: true, rssBytes: 0 });
  }
}
