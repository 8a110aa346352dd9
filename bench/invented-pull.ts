// A pull request for the history benchmark: three reviews, and one and a half findings on average.
import { createHash } from 'node:crypto';
import type { Lesson } from '../src/domain/lesson.js';
import type { TraceEvent } from '../src/domain/trace.js';
import type { AuditEntry } from '../src/pull/learning/audit.js';
import type { FindingEntry } from '../src/pull/learning/feedback-entries.js';
import type { PullRecord } from '../src/pull/record.js';
import { blankRecord } from '../src/pull/runs.js';
import type { ReviewDetails, ReviewRow } from '../src/store/history.js';

export interface InventedPull {
  number: number;
  /** When its last review finished. */
  at: number;
  closed: boolean;
  rows: ReviewRow[];
  entries: FindingEntry[];
  lessons: Lesson[];
  acts: AuditEntry[];
}

const REVIEWERS = ['correctness', 'security', 'performance', 'test', 'style'];
const STATES = ['fixed', 'fixed', 'fixed', 'accepted', 'ignored', 'false_positive', 'open', 'open'] as const;
const VERBS = ['Add', 'Fix', 'Remove', 'Rename', 'Cache', 'Retry', 'Validate', 'Document'];
const NOUNS = [
  'invoice totals',
  'session cookie',
  'search index',
  'upload limit',
  'order export',
  'tax rate',
];
const PUSH_GAP_MS = 40 * 60_000;

export function inventPull(repository: number, number: number, at: number): InventedPull {
  const dice = createHash('sha512').update(`${repository} ${number}`).digest();
  const hex = (from: number, bytes: number): string => dice.toString('hex', from, from + bytes);
  const roll = (place: number, sides: number): number => dice.readUInt16BE(place) % sides;
  const title = `${VERBS[roll(0, 8)]} the ${NOUNS[roll(2, 6)]} for SHOP-${roll(4, 9000)}`;
  const findings = roll(6, 4);

  const rows = [1, 2, 3].map((generation): ReviewRow => {
    const [luck, size] = [roll(8 + 2 * generation, 100), roll(16 + 2 * generation, 60_000)];
    const usage = { calls: 10, input_tokens: 9000 + size, cached_tokens: size >> 1, output_tokens: 1500 };
    return {
      pull: number,
      generation,
      title,
      at: at - (3 - generation) * PUSH_GAP_MS,
      ms: 15_000 + Math.round(size ** 2 / 20_000),
      findings,
      status: luck < 1 ? 'failed' : luck < 5 ? 'partial' : 'complete',
      head: hex(generation, 20),
      usage: { ...usage, cost_usd: (20_000 + 2 * size) / 1e6 },
    };
  });
  const entries = Array.from({ length: findings }, (_, index): FindingEntry => {
    const reviewer = REVIEWERS[roll(24 + 2 * index, 5)] ?? '';
    const seen = new Date(at - 2 * PUSH_GAP_MS).toISOString();
    return {
      kind: 'finding',
      id: hex(48 + 4 * index, 4),
      pull: number,
      base: hex(30, 20),
      head: hex(1, 20),
      at: seen,
      file_path: `src/orders/step-${roll(44, 200)}.ts`,
      line_start: 40,
      line_end: 42,
      side: 'head',
      reviewer,
      category: reviewer,
      rule: `rule-${roll(32 + 2 * index, 12)}`,
      prompt_version: '5a66974b',
      severity: 'major',
      description: `The ${NOUNS[roll(2, 6)]} is read before the lock is taken, so two requests can both pass the check and one of the writes is lost.`,
      state: STATES[roll(38 + 2 * index, 8)] ?? 'open',
    };
  });
  const lessons = entries
    .filter(({ state }) => state === 'false_positive')
    .map(({ id, description: text, file_path: path, category, rule, at: when }): Lesson => {
      return { id, kind: 'dismissed', text, pull: number, by: 'maintainer', at: when, path, category, rule };
    });
  const acts = lessons
    .filter(() => roll(60, 10) === 0)
    .map(({ id: target, text: subject, by, at: when }): AuditEntry => {
      return { act: 'dismiss', via: 'command', pull: number, target, subject, by, at: when };
    });
  return { number, at, closed: roll(46, 100) >= 3, rows, entries, lessons, acts };
}

export function inventDetails({ entries }: InventedPull, row: ReviewRow): ReviewDetails {
  const { status, head, usage, at, ms } = row;
  const trace = Array.from({ length: 40 }, (_, step): TraceEvent => {
    const name = REVIEWERS[step % 5] ?? '';
    const timing = { startedAt: at - ms + Math.round((step * ms) / 50), ms: (ms * (step + 7)) % 9973 };
    const kind = step < 5 ? 'job' : step < 15 ? 'model' : 'tool';
    return { kind, job: `${name}-${head.slice(0, 8)}`, name, ...timing, outcome: 'ok' };
  });
  const findings = entries.map(({ id, file_path, line_start, line_end, category, severity, description }) => {
    const said = { description, suggestion: 'Take the lock first.', confidence: 0.9, sources: [category] };
    return {
      id,
      file_path,
      line_start,
      line_end,
      side: 'head' as const,
      category,
      severity,
      also_at: [],
      ...said,
    };
  });
  const rest = { withheld: [], notices: [], withModels: true, faultyAnalyzers: [] };
  return { status, base: head, head, usage, findings, files: inventFiles(), trace, row, ...rest };
}

/** It tracks no findings, so it is smaller than a real one. */
export function inventRecord({ rows, closed, at }: InventedPull): PullRecord {
  const record = { ...blankRecord('author'), closed, activeAt: at };
  for (const { title, generation, head, status, usage, ms } of rows.slice(-1)) {
    const counts = { withheldCount: 0, heldBack: 0, awaitsMaintainer: false, withModels: true };
    record.title = title;
    record.run = { generation, head, baseBranch: 'main', state: 'done', askedAt: at - ms };
    record.outcome = { status, base: head, head, files: inventFiles(), notices: [], usage, ms, ...counts };
  }
  return record;
}

function inventFiles(): ReviewDetails['files'] {
  return Array.from({ length: 10 }, (_, index) => ({
    path: `src/orders/step-${index}.ts`,
    status: 'reviewed',
    reviewers: REVIEWERS,
  }));
}
