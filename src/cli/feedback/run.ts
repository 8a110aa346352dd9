import { qualifyName } from '../../domain/repository.js';
import { casesFrom } from '../../eval/from-feedback.js';
import { AUDIT_HEADINGS, auditCells, type AuditEntry } from '../../pull/learning/audit.js';
import { type RepositoryFeedback, computeFigures } from '../../pull/learning/feedback-figures.js';
import {
  FIGURE_HEADINGS,
  FIGURE_LEGEND,
  figureCells,
  figureTables,
} from '../../pull/learning/feedback-table.js';
import { toScope } from '../../store/keys.js';
import type { KnownRepository } from '../../store/repositories.js';
import { DAY_SECONDS } from '../../store/retention.js';
import type { Store } from '../../store/store.js';
import type { Context } from '../context.js';
import { linesText, table } from '../layout.js';
import { repositoriesNamed, withStore } from '../stored.js';
import type { FeedbackOptions } from './options.js';

const MOST_ACTS = 20;

type NamedEntry = AuditEntry & { repository: string };

export function runFeedback(
  { dotenv, repository, days, format }: FeedbackOptions,
  context: Context,
): Promise<number> {
  return withStore(dotenv, context, async (store) => {
    const repositories = await repositoriesNamed(store, repository);
    const since = days ? Date.now() - days * DAY_SECONDS * 1000 : 0;
    const audit = (await store.loadAudit(repositories, since)).map((row) => ({
      repository: qualifyName(row.repository),
      ...row.entry,
    }));
    const text =
      format === 'lessons'
        ? jsonLines(await listLessons(store, repositories, since))
        : WRITERS[format](
            await Promise.all(repositories.map((each) => store.loadFeedback(each, since))),
            audit,
          );
    context.stdout.write(text);
  });
}

const WRITERS: Record<
  Exclude<FeedbackOptions['format'], 'lessons'>,
  (histories: RepositoryFeedback[], audit: NamedEntry[]) => string
> = {
  text(histories, audit) {
    const tables = figureTables(computeFigures(histories)).map(([title, rows]) =>
      table([[title, ...FIGURE_HEADINGS], ...rows.map((row) => [row.name, ...figureCells(row)])]),
    );
    return tables.length > 0
      ? [...tables, linesText(FIGURE_LEGEND), ...(audit.length > 0 ? [auditText(audit)] : [])].join('\n')
      : 'Nothing has been reviewed yet.\n';
  },
  json: (histories, audit) =>
    `${JSON.stringify({ version: 1, ...computeFigures(histories), audit }, undefined, 2)}\n`,
  jsonl: (histories) =>
    jsonLines(
      histories.flatMap(({ repository, entries }) => entries.map((entry) => ({ repository, ...entry }))),
    ),
  cases: (histories) => jsonLines(histories.flatMap(casesFrom)),
  audit: (_, audit) => jsonLines(audit),
};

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

async function listLessons(
  store: Store,
  repositories: readonly KnownRepository[],
  since: number,
): Promise<object[]> {
  const lists = repositories.map(async (each) =>
    (await store.learning(toScope(each)).lessons())
      .filter(({ at }) => Date.parse(at) >= since)
      .map((lesson) => ({ repository: qualifyName(each), ...lesson })),
  );
  return (await Promise.all(lists)).flat();
}

function jsonLines(rows: readonly object[]): string {
  return linesText(rows.map((row) => JSON.stringify(row)));
}
