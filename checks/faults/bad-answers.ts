import { setTimeout as sleep } from 'node:timers/promises';
import type { Fault, LoggedRequest } from '../../test/stand-ins/github/index.js';
import type { ModelCall, Reply } from '../../test/stand-ins/model/index.js';
import type { Deployment } from '../../test/support/deployment.js';
import { findsPlanted } from '../../test/support/planted.js';
import type { Dice } from './dice.js';
import { UNREADABLE } from './story.js';
import type { FaultName, Tally } from './tally.js';

const LATEST_WRITE_MS = 10_000;
const WAIT_FOR_WRITE_MS = 2000;
const PULL_PATH = /^\/repos\/([^/]+\/[^/]+)\/pulls\/(\d+)$/;

/** Makes GitHub and the model fail some of their requests. */
export class BadAnswers {
  /** What was done to each request that GitHub failed. */
  readonly inflicted = new WeakMap<LoggedRequest, Fault>();
  private isOn = true;
  private atNextWrite?: () => Promise<void>;

  constructor(
    private readonly app: Deployment,
    dice: Dice,
    private readonly tally: Tally,
  ) {
    const [github, model] = [dice.fork('github'), dice.fork('model')];
    app.github.intercept = async (request) => {
      if (this.isStale(request)) tally.countFault('stale answers from a lagging API');
      const fault = this.isOn ? await this.chooseFault(request, github) : undefined;
      if (fault) this.inflicted.set(request, fault);
      return fault;
    };
    app.model.script = (call) => this.answer(call, model);
  }

  /** Resolves when the last of the late writes has landed. */
  stop(): Promise<void> {
    this.isOn = false;
    return sleep(LATEST_WRITE_MS);
  }

  /**
   * Strikes when GitHub has a write and has not answered it, which is the worst moment and one that chance
   * would seldom find. If no write comes soon, it strikes anyway.
   */
  duringWrite(strike: () => Promise<void>): Promise<void> {
    return new Promise((resolve, reject) => {
      const now = (): Promise<void> => {
        clearTimeout(timer);
        this.atNextWrite = undefined;
        return strike().then(resolve, reject);
      };
      const timer = setTimeout(() => void now(), WAIT_FOR_WRITE_MS);
      this.atNextWrite = now;
    });
  }

  private async chooseFault({ method, path }: LoggedRequest, dice: Dice): Promise<Fault | undefined> {
    const isWrite = method !== 'GET' && path.startsWith('/repos/');
    const struck = isWrite && this.atNextWrite?.();
    if (struck) await struck;
    if (isWrite && this.strikes('502s for writes that went through later', dice, struck ? 2 : 20))
      return { status: 502, lateMs: 1 + dice.below(LATEST_WRITE_MS) };
    if (isWrite && this.strikes('502s for writes that went through', dice, 12))
      return { status: 502, afterApplying: true };
    if (
      method === 'POST' &&
      path.startsWith('/app/') &&
      this.strikes('502s for tokens and redeliveries', dice, 12)
    )
      return { status: 502, afterApplying: dice.oneIn(2) };
    if (this.strikes('429s from GitHub', dice, 80)) return { status: 429, headers: { 'retry-after': '1' } };
    return undefined;
  }

  /** A story sets how long its pull request lags. It is a fault only if someone reads it meanwhile. */
  private isStale({ path }: LoggedRequest): boolean {
    const [, fullName, number] = PULL_PATH.exec(path) ?? [];
    const pulls = fullName ? this.app.github.findRepository(fullName)?.pulls : undefined;
    return Date.now() < (pulls?.find((pull) => pull.number === Number(number))?.lagsUntil ?? 0);
  }

  private answer(call: ModelCall, dice: Dice): Reply {
    // The stand-in keeps each call, and nothing here reads them.
    this.app.model.calls.length = 0;
    if (this.isOn && this.strikes('429s from the model', dice, 40))
      return { status: 429, body: {}, headers: { 'retry-after-ms': '200' } };
    if (call.role === 'security' && call.text.includes(UNREADABLE)) return { text: 'All is well.' };
    return { ...findsPlanted(call), delayMs: dice.below(600) };
  }

  /** Once in so many times, and at the first chance, so that a short run meets it. */
  private strikes(name: FaultName, dice: Dice, times: number): boolean {
    const isDue = dice.oneIn(times) || !this.tally.hasMet(name);
    if (isDue) this.tally.countFault(name);
    return isDue;
  }
}
