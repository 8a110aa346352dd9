import { compareText } from '../domain/finding.js';
import type { Lesson } from '../domain/lesson.js';
import type { Tracking } from '../domain/tracking.js';
import { type AuditEntry, auditId, listAuditEntries } from '../pull/learning/audit.js';
import {
  type FeedbackEntry,
  findingEntries,
  isUseful,
  type MissEntry,
} from '../pull/learning/feedback-entries.js';
import { dismissalsIn, type Memory, ruleKey } from '../pull/learning/lessons.js';
import { DatedHash } from './dated-hash.js';
import type { RepositorySpace, Write } from './repository-space.js';
import { horizonFor, MOST, secondsFor } from './retention.js';

type Hash = 'lessons' | 'useful';

/** How long the dashboard can still say what a forgotten lesson was. */
const FORGOTTEN_SECONDS = 600;

/** What one repository's maintainers have said: the lessons, the feedback behind the figures, and the audit log. */
export class Learning {
  readonly feedback: DatedHash<FeedbackEntry>;
  readonly audit: DatedHash<AuditEntry>;

  constructor(private readonly space: RepositorySpace) {
    this.feedback = new DatedHash(space, 'feedback', ({ pull, id }) => `${pull}:${id}`);
    this.audit = new DatedHash(space, 'audit', auditId);
  }

  /** The newest first. */
  async lessons(): Promise<Lesson[]> {
    const lessons = await this.space.readValues<Lesson>('lessons');
    return lessons.sort((a, b) => compareText(b.at, a.at) || compareText(a.id, b.id));
  }

  async memory(): Promise<Memory> {
    const [lessons, counts] = await Promise.all([
      this.lessons(),
      this.space.redis.hgetall(this.space.key('useful')),
    ]);
    return {
      lessons,
      useful: Object.fromEntries(Object.entries(counts).map(([rule, n]) => [rule, Number(n)])),
    };
  }

  countLessons(): Promise<number> {
    return this.space.redis.hlen(this.space.key('lessons'));
  }

  async teach(lesson: Lesson, miss?: MissEntry): Promise<void> {
    await this.space.write([
      ...this.put('lessons', lesson.id, lesson),
      ...(miss ? this.feedback.put(miss) : []),
    ]);
  }

  /** Gives how many of them there were. */
  async forget(ids: readonly string[], entry?: AuditEntry): Promise<number> {
    if (entry) await this.space.write(this.audit.put(entry));
    return ids.length > 0 ? this.space.redis.hdel(this.space.key('lessons'), ...ids) : 0;
  }

  /** Forgets one lesson, and keeps its words a little longer for `readForgotten`. */
  async forgetOne(id: string): Promise<void> {
    const json = await this.space.redis.hget(this.space.key('lessons'), id);
    if (!json) return;
    const { text } = JSON.parse(json) as Lesson;
    const keep: Write = ['SET', this.space.key(`forgotten:${id}`), text, 'EX', FORGOTTEN_SECONDS];
    await this.space.write([this.drop('lessons', id), keep]);
  }

  async readForgotten(id: string): Promise<string | undefined> {
    return (await this.space.redis.get(this.space.key(`forgotten:${id}`))) ?? undefined;
  }

  async reindex(): Promise<void> {
    await Promise.all([this.feedback.reindex(), this.audit.reindex()]);
  }

  async trim(): Promise<void> {
    const isOld = ({ at }: { at: string }): boolean => Date.parse(at) < horizonFor('learning');
    const lessons = (await this.lessons()).filter((lesson, index) => index >= MOST.lessons || isOld(lesson));
    await this.space.write(lessons.map(({ id }) => this.drop('lessons', id)));
    await Promise.all([this.feedback.trim(), this.audit.trim()]);
  }

  /** What follows from a change to a pull request. Only a new vote teaches, so what was forgotten stays so. */
  writesFor(pull: number, before: Tracking, after: Tracking): Write[] {
    const [taught, nowTaught] = [dismissalsIn(before, pull), dismissalsIn(after, pull)];
    const [entries, nowEntries] = [findingEntries(before, pull), findingEntries(after, pull)];
    const known = new Set(entries.map((entry) => JSON.stringify(entry)));
    const audited = new Set(listAuditEntries(before, pull).map(auditId));
    const useful = new Map<string, number>();
    for (const [list, step] of [[entries, -1] as const, [nowEntries, 1] as const]) {
      for (const rule of list.filter(isUseful).map(ruleKey)) useful.set(rule, (useful.get(rule) ?? 0) + step);
    }
    return [
      ...lacking(taught, nowTaught).map(({ id }) => this.drop('lessons', id)),
      ...nowTaught
        .filter(
          (now) =>
            !taught.some(({ id, at, reason }) => id === now.id && at === now.at && reason === now.reason),
        )
        .flatMap((lesson) => this.put('lessons', lesson.id, lesson)),
      ...lacking(entries, nowEntries).flatMap((entry) => this.feedback.drop(entry)),
      ...nowEntries
        .filter((entry) => !known.has(JSON.stringify(entry)))
        .flatMap((entry) => this.feedback.put(entry)),
      ...listAuditEntries(after, pull)
        .filter((entry) => !audited.has(auditId(entry)))
        .flatMap((entry) => this.audit.put(entry)),
      ...[...useful]
        .filter(([, step]) => step !== 0)
        .flatMap(([rule, step]): Write[] => [
          ['HINCRBY', this.space.key('useful'), rule, step],
          this.keep('useful'),
        ]),
    ];
  }

  private put(hash: Hash, field: string, value: object): Write[] {
    return [['HSET', this.space.key(hash), field, JSON.stringify(value)], this.keep(hash)];
  }

  private drop(hash: Hash, field: string): Write {
    return ['HDEL', this.space.key(hash), field];
  }

  private keep(hash: Hash): Write {
    return ['EXPIRE', this.space.key(hash), secondsFor('learning')];
  }
}

function lacking<Item extends { id: string }>(items: readonly Item[], from: readonly Item[]): Item[] {
  const ids = new Set(from.map(({ id }) => id));
  return items.filter(({ id }) => !ids.has(id));
}
