import { setTimeout as sleep } from 'node:timers/promises';
import type { Role } from '../../src/service/settings.js';
import type { Fault, LoggedRequest } from '../../test/stand-ins/github/index.js';
import type { ModelCall, Reply } from '../../test/stand-ins/model/index.js';
import type { Deployment } from '../../test/support/deployment.js';
import { findsPlanted } from '../../test/support/planted.js';
import type { ServiceProcess } from '../../test/support/service-process.js';
import type { Dice } from './dice.js';
import { UNREADABLE } from './story.js';
import type { Tally } from './tally.js';

const ROLES: readonly Role[] = ['web', 'worker', 'worker'];
const WEB = 0;
/** Time for redeliveries to arrive after the web process has asked for them. */
const RECOVERY_MS = 5000;
const LATEST_WRITE_MS = 10_000;
/** Some spells outlast a job's lock. */
const LONGEST_FULL_MS = 20_000;

/** Runs a web process and two workers, and keeps breaking them and what they depend on. */
export class Chaos {
  private readonly processes: ServiceProcess[] = [];
  private isOn = true;
  private breaking: Promise<void> = Promise.resolve();

  private constructor(
    private readonly app: Deployment,
    private readonly tally: Tally,
    private readonly cli: string | undefined,
  ) {}

  static async start(app: Deployment, dice: Dice, tally: Tally, cli: string | undefined): Promise<Chaos> {
    const chaos = new Chaos(app, tally, cli);
    await Promise.all(ROLES.map((_, index) => chaos.launch(index)));
    app.settings.PORT = new URL(chaos.processes[WEB]?.url ?? '').port;
    const [github, model] = [dice.fork('github'), dice.fork('model')];
    app.github.intercept = (request) => chaos.githubFault(request, github);
    app.model.script = (call) => chaos.answer(call, model);
    chaos.breaking = chaos.keepBreaking(dice);
    return chaos;
  }

  /** The web process looks for missed webhooks at start-up and every five minutes. A restart saves the wait. */
  async stop(): Promise<void> {
    this.isOn = false;
    await this.breaking;
    await this.processes[WEB]?.stop();
    await this.launch(WEB);
    await sleep(Math.max(RECOVERY_MS, LATEST_WRITE_MS));
  }

  private async keepBreaking(dice: Dice): Promise<void> {
    // Each kind comes up in every round, so that a short run meets them all.
    const faults: [string, () => Promise<void>][] = [
      ['workers killed', () => this.kill(1)],
      ['Redis restarts', () => this.restartRedis()],
      ['workers killed', () => this.kill(2)],
      ['spells of a full Redis', () => this.fillRedis(dice.below(LONGEST_FULL_MS))],
      ['web processes killed', () => this.kill(WEB)],
    ];
    while (this.isOn) {
      for (const round = [...faults]; round.length > 0;) {
        await sleep(1000 + dice.below(3000));
        for (const [name, inflict] of round.splice(dice.below(round.length), 1)) {
          this.count(name);
          await inflict();
        }
      }
    }
  }

  private async kill(index: number): Promise<void> {
    await this.processes[index]?.stop('SIGKILL');
    await this.launch(index);
  }

  private async restartRedis(): Promise<void> {
    await this.app.redis.kill();
    await sleep(500);
    await this.app.redis.start();
  }

  private async fillRedis(ms: number): Promise<void> {
    const { redis } = this.app.store;
    await redis.config('SET', 'maxmemory', 1);
    await sleep(1000 + ms);
    await redis.config('SET', 'maxmemory', 0);
  }

  private async launch(index: number): Promise<void> {
    this.processes[index] = await this.app.serve(ROLES[index], {}, [], this.cli);
  }

  private githubFault({ method, operationId }: LoggedRequest, dice: Dice): Fault | undefined {
    if (!this.isOn) return undefined;
    const isWrite = method !== 'GET' && !['git', 'graphql'].includes(operationId);
    if (isWrite && dice.oneIn(12))
      return this.count('502s for writes that went through', { status: 502, afterApplying: true });
    if (isWrite && dice.oneIn(20)) {
      const lateMs = 1 + dice.below(LATEST_WRITE_MS);
      return this.count('502s for writes that went through later', { status: 502, lateMs });
    }
    if (dice.oneIn(80))
      return this.count('429s from GitHub', { status: 429, headers: { 'retry-after': '1' } });
    return undefined;
  }

  private answer(call: ModelCall, dice: Dice): Reply {
    if (this.isOn && dice.oneIn(40))
      return this.count('429s from the model', {
        status: 429,
        body: {},
        headers: { 'retry-after-ms': '200' },
      });
    if (call.role === 'security' && call.text.includes(UNREADABLE)) return { text: 'All is well.' };
    return { ...findsPlanted(call), delayMs: dice.below(600) };
  }

  private count<Value>(name: string, value?: Value): Value {
    this.tally.countFault(name);
    return value as Value;
  }
}
