import { DAY_MS } from '../../domain/days.js';
import { compareText } from '../../domain/finding.js';
import { qualifyName } from '../../domain/repository.js';
import { casesFrom } from '../../eval/from-feedback.js';
import { AUDIT_HEADINGS, auditCells, type AuditEntry } from '../../pull/learning/audit.js';
import { Counter } from '../../pull/learning/counter.js';
import type { FeedbackEntry } from '../../pull/learning/feedback-entries.js';
import { computeFigures, type Figures, overallFigure } from '../../pull/learning/feedback-figures.js';
import {
  FIGURE_HEADINGS,
  FIGURE_LEGEND,
  figureCells,
  figureTables,
} from '../../pull/learning/feedback-table.js';
import { addParts, addTotals } from '../../pull/learning/totals.js';
import { toScope } from '../../store/keys.js';
import type { KnownRepository } from '../../store/repositories.js';
import type { Store } from '../../store/store.js';
import type { Context } from '../context.js';
import { linesText, table } from '../layout.js';
import { repositoriesNamed, withStore } from '../stored.js';
import type { FeedbackOptions } from './options.js';

const MOST_ACTS = 20;

type NamedEntry = AuditEntry & { repository: string };

interface Selection {
  store: Store;
  repositories: readonly KnownRepository[];
  /** In milliseconds. */
  since: number;
}

export function runFeedback(
  { dotenv, repository, days, format }: FeedbackOptions,
  context: Context,
): Promise<number> {
  return withStore(dotenv, context, async (store) => {
    const repositories = await repositoriesNamed(store, repository);
    const since = days ? Date.now() - days * DAY_MS : 0;
    for await (const text of WRITERS[format]({ store, repositories, since })) {
      context.signal.throwIfAborted();
      context.stdout.write(text);
    }
  });
}

/** Each gives its text in pieces, and holds no more than one repository's feedback at a time. */
const WRITERS: Record<FeedbackOptions['format'], (selection: Selection) => AsyncIterable<string>> = {
  async *text(selection) {
    const tables = figureTables(await countFigures(selection)).map(([title, rows]) =>
      table([[title, ...FIGURE_HEADINGS], ...rows.map((row) => [row.name, ...figureCells(row)])]),
    );
    yield tables.length > 0
      ? [...tables, linesText(FIGURE_LEGEND)].join('\n')
      : 'Nothing has been reviewed yet.\n';
    const audit = await listAudit(selection);
    if (audit.length > 0) yield `\n${auditText(audit)}`;
  },
  async *json(selection) {
    const [figures, audit] = [await countFigures(selection), await listAudit(selection)];
    yield `${JSON.stringify({ version: 1, ...figures, audit }, undefined, 2)}\n`;
  },
  async *jsonl(selection) {
    for (const each of selection.repositories) {
      const entries = await listEntries(selection, each);
      yield jsonLines(entries.map((entry) => ({ repository: qualifyName(each), ...entry })));
    }
  },
  async *cases(selection) {
    for (const each of selection.repositories)
      yield jsonLines(casesFrom(qualifyName(each), await listEntries(selection, each)));
  },
  async *audit(selection) {
    yield jsonLines(await listAudit(selection));
  },
  async *lessons({ store, repositories, since }) {
    for (const each of repositories) {
      const lessons = (await store.learning(toScope(each)).lessons()).filter(
        ({ at }) => Date.parse(at) >= since,
      );
      yield jsonLines(lessons.map((lesson) => ({ repository: qualifyName(each), ...lesson })));
    }
  },
};

/** The dashboard's totals are of whole days, and go back less far than feedback does, so this counts for itself. */
async function countFigures({ store, repositories, since }: Selection): Promise<Figures> {
  const counted = [];
  for (const repository of repositories) {
    const scope = toScope(repository);
    const counter = new Counter(await store.history(scope).rows(since));
    const { feedback } = store.learning(scope);
    await feedback.ensureIndexed();
    for await (const entries of feedback.read(since)) counter.add(entries);
    counted.push({ name: qualifyName(repository), totals: counter.totals, parts: counter.parts });
  }
  return computeFigures(
    addTotals(counted.map(({ totals }) => totals)),
    counted.map(({ name, totals }) => overallFigure(name, totals)),
    addParts(counted.map(({ parts }) => parts)),
  );
}

async function listEntries(
  { store, since }: Selection,
  repository: KnownRepository,
): Promise<FeedbackEntry[]> {
  const { feedback } = store.learning(toScope(repository));
  await feedback.ensureIndexed();
  return (await feedback.list(since)).sort((a, b) => compareText(a.at, b.at) || compareText(a.id, b.id));
}

/** The newest first. */
async function listAudit({ store, repositories, since }: Selection): Promise<NamedEntry[]> {
  const logs = repositories.map(async (each) => {
    const { audit } = store.learning(toScope(each));
    await audit.ensureIndexed();
    return (await audit.list(since)).map((entry) => ({ repository: qualifyName(each), ...entry }));
  });
  return (await Promise.all(logs)).flat().sort((a, b) => Date.parse(b.at) - Date.parse(a.at));
}

function auditText(audit: readonly NamedEntry[]): string {
  const rows = audit
    .slice(0, MOST_ACTS)
    .map((entry) => [entry.at.slice(0, 10), `${entry.repository}#${entry.pull}`, ...auditCells(entry)]);
  const more =
    audit.length > MOST_ACTS
      ? `These are the newest ${MOST_ACTS} of ${audit.length}. --format audit lists them all.\n`
      : '';
  return table([['When', 'Where', ...AUDIT_HEADINGS], ...rows], Infinity) + more;
}

function jsonLines(rows: readonly object[]): string {
  return linesText(rows.map((row) => JSON.stringify(row)));
}
