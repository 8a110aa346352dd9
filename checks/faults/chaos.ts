import { setTimeout as sleep } from 'node:timers/promises';
import type { Role } from '../../src/service/settings.js';
import type { Deployment } from '../../test/support/deployment.js';
import type { ServiceProcess } from '../../test/support/service-process.js';
import { BadAnswers } from './bad-answers.js';
import { Diary } from './diary.js';
import type { Dice } from './dice.js';
import type { FaultName, Tally } from './tally.js';

const ROLES: readonly Role[] = ['web', 'worker', 'worker'];
const WEB = 0;
/** The longest that redeliveries are waited for. */
const RECOVERY_MS = 60_000;
/** From one fault to the next. The first round is quicker, to fit in a short run. */
const LONGEST_CALM_MS = { first: 6000, later: 12_000 };
/** A job's lock lasts this long, and cannot be renewed in a full Redis. */
const LOCK_MS = 15_000;
/** The least that Redis is full for, in one round after another. It is up to 3 s more. */
const SPELLS_MS = [LOCK_MS + 1000, 1000, 10_000, 1000, 1000];

/** Runs a web process and two workers, and keeps breaking them and what they depend on. */
export class Chaos {
  readonly diary = new Diary();
  readonly answers: BadAnswers;
  private readonly processes: ServiceProcess[] = [];
  private isOn = true;
  private breaking: Promise<void> = Promise.resolve();

  constructor(
    private readonly app: Deployment,
    private readonly dice: Dice,
    private readonly tally: Tally,
    private readonly cli: string | undefined,
  ) {
    this.answers = new BadAnswers(app, dice, tally);
  }

  async start(): Promise<void> {
    await Promise.all(ROLES.map((_, index) => this.launch(index)));
    this.breaking = this.keepBreaking().catch((error: unknown) => this.tally.addProblem(String(error)));
  }

  /** The web process looks for missed webhooks at start-up and every five minutes. A restart saves the wait. */
  async stop(): Promise<void> {
    this.isOn = false;
    await this.breaking;
    const lateWrites = this.answers.stop();
    await this.restart(WEB);
    await Promise.all([lateWrites, this.waitForRedeliveries()]);
  }

  private async waitForRedeliveries(): Promise<void> {
    const until = Date.now() + RECOVERY_MS;
    for (const { event } of this.app.github.deliveries.filter(({ status }) => status !== 200))
      while (Date.now() < until && !(await this.app.store.wasHandled(event.id))) await sleep(500);
  }

  /** Each kind comes up in every round. The first is in order and is finished, so that a short run meets them all. */
  private async keepBreaking(): Promise<void> {
    const { dice } = this;
    for (let round = 0; this.isOn; round += 1) {
      const spellMs = (SPELLS_MS[round % SPELLS_MS.length] ?? 0) + dice.below(3000);
      const faults = [
        () => this.kill(1),
        () => this.restartRedis(),
        () => this.fillRedis(spellMs, round % 2 === 0),
        () => this.kill(2),
        () => this.kill(WEB),
      ];
      while (faults.length > 0 && (this.isOn || round === 0)) {
        await sleep(1000 + dice.below(round === 0 ? LONGEST_CALM_MS.first : LONGEST_CALM_MS.later));
        await faults.splice(round === 0 ? 0 : dice.below(faults.length), 1)[0]?.();
      }
    }
  }

  private async kill(index: number): Promise<void> {
    const strike = async (): Promise<void> => {
      this.count(index === WEB ? 'web processes killed' : 'workers killed');
      await this.end(index);
    };
    await (index === WEB ? strike() : this.answers.duringWrite(strike));
    await this.launch(index);
  }

  private async restartRedis(): Promise<void> {
    await this.answers.duringWrite(() => {
      this.count('Redis restarts');
      return this.app.redis.kill();
    });
    await sleep(500);
    await this.app.redis.start();
  }

  /** A worker that is killed meanwhile takes with it what it had yet to record. */
  private async fillRedis(ms: number, killsWorker: boolean): Promise<void> {
    const { redis } = this.app.store;
    await this.answers.duringWrite(async () => {
      await redis.config('SET', 'maxmemory', 1);
      this.count('spells of a full Redis');
    });
    const spell = sleep(ms);
    if (killsWorker) {
      await sleep(500);
      this.count('workers killed while Redis was full');
      await this.restart(1 + this.dice.below(2));
    }
    await spell;
    if (ms > LOCK_MS) this.count('full spells that outlasted the locks');
    await redis.config('SET', 'maxmemory', 0);
    this.diary.note('Redis has room');
  }

  private async restart(index: number): Promise<void> {
    await this.end(index);
    await this.launch(index);
  }

  private async end(index: number): Promise<void> {
    const service = this.processes[index];
    if (service && (await service.stop('SIGKILL')) !== null)
      this.tally.addProblem(`A process had ended by itself:\n${service.lines.slice(-30).join('\n')}`);
  }

  private async launch(index: number): Promise<void> {
    this.processes[index] = await this.app.serve(ROLES[index], {}, [], this.cli);
    this.diary.note(`${ROLES[index]} ${this.processes[index].pid} is ready`);
  }

  private count(name: FaultName): void {
    this.tally.countFault(name);
    this.diary.note(`+1 ${name}`);
  }
}
