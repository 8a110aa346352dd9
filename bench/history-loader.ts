// Fills a Redis with what weeks of reviews leave behind in stored format 1, once retention has been applied.
import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import type { Redis } from 'ioredis';
import { sum } from '../src/domain/collections.js';
import { auditId } from '../src/pull/learning/audit.js';
import { KEYS, toScope } from '../src/store/keys.js';
import type { KnownRepository } from '../src/store/repositories.js';
import { DAY_SECONDS, type KeptEntry, MOST, secondsFor } from '../src/store/retention.js';
import { type InventedPull, inventDetails, inventPull, inventRecord } from './invented-pull.js';

export interface HistorySize {
  weeks: number;
  pullsAWeek?: number;
  repositories?: number;
  installations?: number;
}

type Command = [name: string, ...(string | number)[]];

const WEEK_MS = 7 * DAY_SECONDS * 1000;
const BATCH = 5000;
/** Models' results are most of the keys, and nothing reads them here, so Redis makes them itself. */
const RESULTS = `
for each = 1, 10 do
  local key = KEYS[1] .. redis.sha1hex(ARGV[1] .. each):sub(1, 32)
  redis.call('HSET', key, '0/1', '{"claims":[],"editOffsets":[0]}')
  redis.call('EXPIRE', key, ARGV[2])
end`;

/** The same size gives the same data, counted back from now. It writes nothing that can be derived. */
export async function loadHistory(
  redis: Redis,
  { weeks, pullsAWeek = 10_000, repositories: count = 500, installations = 50 }: HistorySize,
): Promise<KnownRepository[]> {
  const now = Date.now();
  const repositories = Array.from({ length: count }, (_, at) => inventRepository(at, installations, now));
  // A few repositories have most of the work: of 500, the busiest has a twentieth.
  const weights = repositories.map((_, rank) => 1 / (rank + 4));
  const writer = new Writer(redis, now, String(await redis.script('LOAD', RESULTS)));
  for (const [rank, repository] of repositories.entries()) {
    const gapMs = (WEEK_MS * sum(weights)) / (pullsAWeek * (weights[rank] ?? 0));
    writer.add(['HSET', KEYS.repositories, toScope(repository), JSON.stringify(repository)]);
    writer.lessons = 0;
    for (let age = 0.5; age * gapMs < weeks * WEEK_MS; age += 1) {
      writer.addPull(repository, inventPull(rank, 100_000 - Math.floor(age), now - Math.round(age * gapMs)));
      if (writer.commands.length >= BATCH) await writer.flush();
    }
    for (const name of ['reviews', 'feedback', 'lessons', 'audit']) {
      const seconds = secondsFor(name === 'reviews' ? 'reviewHistory' : 'learning');
      writer.add(['EXPIRE', KEYS.inRepository(toScope(repository), name), seconds]);
    }
  }
  writer.addSharedKeys();
  await writer.flush();
  return repositories;
}

function inventRepository(rank: number, installations: number, seenAt: number): KnownRepository {
  const fullName = `team-${rank % installations}/service-${rank}`;
  const webUrl = `https://github.example/${fullName}`;
  const installation = 1 + (rank % installations);
  return { id: 1000 + rank, installation, fullName, webUrl, cloneUrl: webUrl, defaultBranch: 'main', seenAt };
}

class Writer {
  commands: Command[] = [];
  lessons = 0;
  private readonly accounts = new Map<string, { tokens: number; usd: number }>();

  constructor(
    private readonly redis: Redis,
    private readonly now: number,
    private readonly resultsScript: string,
  ) {}

  add(...commands: Command[]): void {
    this.commands.push(...commands);
  }

  addPull(repository: KnownRepository, pull: InventedPull): void {
    const key = (name: string): string => KEYS.inRepository(toScope(repository), name);
    for (const row of pull.rows) {
      const id = `${row.pull}-${row.generation}`;
      this.whileKept('reviewHistory', row.at, () => {
        this.add(['ZADD', key('reviews'), row.at, JSON.stringify(row)]);
        this.charge(repository, row);
      });
      this.whileKept('reviewDetails', row.at, (seconds) => {
        const packed = deflateSync(JSON.stringify(inventDetails(pull, row))).toString('base64');
        this.add(['SET', key(`review:${id}`), packed, 'EX', seconds]);
      });
      this.whileKept('modelResults', row.at, (seconds) =>
        this.add(['EVALSHA', this.resultsScript, 1, key('result:'), id, seconds]),
      );
      this.whileKept('deliveries', row.at, (seconds) =>
        this.add(['SET', KEYS.delivery(createHash('md5').update(key(id)).digest('hex')), 1, 'EX', seconds]),
      );
    }
    this.whileKept(pull.closed ? 'closedPulls' : 'openPulls', pull.at, (seconds) => {
      const record = inventRecord(pull);
      const [own, head] = [key(`pull:${pull.number}`), key(`head:${record.run?.head}`)];
      this.add(['HSET', own, 'json', JSON.stringify(record), 'live', 0, 'revision', 9]);
      this.add(['HSET', head, pull.number, 1], ['EXPIRE', own, seconds], ['EXPIRE', head, seconds]);
    });
    this.whileKept('learning', pull.at, () => {
      const fields = pull.entries.flatMap((entry) => [`${entry.pull}:${entry.id}`, JSON.stringify(entry)]);
      if (fields.length > 0) this.add(['HSET', key('feedback'), ...fields]);
      for (const act of pull.acts) this.add(['HSET', key('audit'), auditId(act), JSON.stringify(act)]);
      for (const lesson of pull.lessons) {
        this.lessons += 1;
        if (this.lessons <= MOST.lessons)
          this.add(['HSET', key('lessons'), lesson.id, JSON.stringify(lesson)]);
      }
    });
  }

  addSharedKeys(): void {
    for (const [account, { tokens, usd }] of this.accounts)
      this.add(['HSET', account, 'tokens', tokens, 'usd', usd], ['EXPIRE', account, secondsFor('spending')]);
    for (let age = WEEK_MS; age > 0; age -= 60_000)
      this.add(['RPUSH', KEYS.queueDepth, JSON.stringify({ at: this.now - age, jobs: (age / 60_000) % 37 })]);
  }

  async flush(): Promise<void> {
    const pipeline = this.redis.pipeline();
    for (const [name, ...args] of this.commands.splice(0)) pipeline.call(name, args);
    const failure = (await pipeline.exec())?.find(([error]) => error)?.[0];
    if (failure) throw failure;
  }

  /** A tenth more is spent than the reviews show, as on answers and on reviews that a push overtook. */
  private charge({ installation }: KnownRepository, { at, usage }: InventedPull['rows'][number]): void {
    const day = new Date(at).toISOString().slice(0, 10);
    for (const period of [day, day.slice(0, 7)]) {
      const key = KEYS.inInstallation(installation, `spend:${period}`);
      const { tokens, usd } = this.accounts.get(key) ?? { tokens: 0, usd: 0 };
      this.accounts.set(key, {
        tokens: tokens + Math.round(1.1 * (usage.input_tokens + usage.output_tokens)),
        usd: usd + 1.1 * (usage.cost_usd ?? 0),
      });
    }
  }

  private whileKept(kind: KeptEntry, at: number, write: (secondsLeft: number) => void): void {
    const seconds = secondsFor(kind) - Math.ceil((this.now - at) / 1000);
    if (seconds > 0) write(seconds);
  }
}
