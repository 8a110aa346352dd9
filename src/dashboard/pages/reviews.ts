import { type Context, Hono } from 'hono';
import { html } from 'hono/html';
import type { ReviewStatus } from '../../domain/report.js';
import { qualifyName } from '../../domain/repository.js';
import { countCost } from '../../pull/learning/counter.js';
import { computeTime } from '../../pull/learning/feedback-figures.js';
import {
  addTotals,
  INCOMPLETE,
  type ReviewTotals,
  selectReviews,
  STATUSES,
} from '../../pull/learning/totals.js';
import { durationText, shortSha } from '../../render/phrases.js';
import type { Service } from '../../service/context.js';
import type { ReviewRow } from '../../store/history.js';
import { type Scope, toScope } from '../../store/keys.js';
import { readSpentByRepository } from '../../store/ledger.js';
import type { KnownRepository } from '../../store/repositories.js';
import type { Store } from '../../store/store.js';
import { budgetMeter, describeCost } from '../cost.js';
import {
  choiceField,
  filterForm,
  periodField,
  readRepository,
  repositoryField,
  searchField,
} from '../filters.js';
import { type Html, page } from '../layout.js';
import { linkHere, olderLinks, PAGE_SIZE, readBefore } from '../paging.js';
import {
  type Cell,
  durationOrDash,
  hiddenFields,
  pullLink,
  reviewLink,
  statusBadge,
  table,
  tiles,
  timeText,
} from '../parts.js';
import { PATHS, repositoryPath } from '../paths.js';
import { catchUp, type Period, readPeriod } from '../period.js';

const HEADINGS = ['Review', 'Pull request', 'Commit', 'Status', 'Findings', 'Time', 'Cost', 'Finished'];
const STATUS_CHOICES = new Map<string, readonly ReviewStatus[]>([
  ...STATUSES.map((status) => [status, [status]] as const),
  ['incomplete', INCOMPLETE],
]);

export function reviewListRoutes(service: Service): Hono {
  return new Hono()
    .get(PATHS.reviews, async (c) => c.html(await listReviews(service, c, readPeriod(c))))
    .get(repositoryPath(':scope'), async (c) => c.html(await listReviews(service, c, readPeriod(c, 90))));
}

async function listReviews(service: Service, c: Context, period: Period): Promise<Html> {
  const { store } = service;
  const repositories = await store.repositories.all();
  const repository = readRepository(c, repositories);
  const scope = repository && toScope(repository);
  const status = [...STATUS_CHOICES.keys()].find((each) => each === c.req.query('status')?.toLowerCase());
  const [text, found] = [c.req.query('q')?.trim() ?? '', c.req.query('found') || undefined];
  const lag = await catchUp(service, period);

  const byScope = new Map(repositories.map((each) => [toScope(each), each]));
  const { items, next } = await store.lists.reviews({
    days: period.days,
    scope,
    tags: [status, found].filter((tag) => tag !== undefined),
    search: { text, names: new Map([...byScope].map(([key, each]) => [key, qualifyName(each)])) },
    before: readBefore(c),
    most: PAGE_SIZE,
  });
  const rows = items.flatMap(({ scope: own, row }) => {
    const owner = byScope.get(own);
    return owner ? [toCells(store, owner, row)] : [];
  });
  // Totals are kept by day, repository and status, and so are not those of a narrower list.
  const totals = text || found ? undefined : addTotals(await store.totals.read(period.days, scope));

  const statuses = [...STATUS_CHOICES.keys()].map((each) => [each, each] as const);
  const form = filterForm(PATHS.reviews, [
    searchField(text, 'Title or #number'),
    repositoryField(repositories, repository),
    choiceField('Status', 'status', [['', 'All'], ...statuses], status),
    periodField(period),
    ...hiddenFields({ found }),
  ]);
  const body = html`${lag}${form}${scope ? await renderBudget(service, scope) : ''}
  ${found ? html`<p>Only reviews that first reported ${describeFound(found)}. ${linkHere(c, { found: undefined }, 'Show all')}</p>` : ''}
  ${totals ? renderTotals(selectReviews(totals, STATUS_CHOICES.get(status ?? ''))) : ''}
  ${table(HEADINGS, await Promise.all(rows), 'No review in this period matches.')}
  ${olderLinks(c, next, 'reviews')}`;
  return page('Reviews', repository ? qualifyName(repository) : 'Reviews', body);
}

async function renderBudget({ store, settings }: Service, scope: Scope): Promise<Html> {
  const cap = settings.operator.budget.usd_per_repository_month;
  if (cap === undefined) return html``;
  const meter = budgetMeter(await readSpentByRepository(store.redis, scope), cap);
  return html`<p>This month's budget, with what was spent outside reviews: ${meter}</p>`;
}

function renderTotals(reviews: ReviewTotals): Html {
  const time = computeTime(reviews.times);
  return tiles({
    Reviews: time.reviews,
    'Median time': durationOrDash(time.median_ms),
    Cost: describeCost(reviews),
  });
}

async function toCells(store: Store, repository: KnownRepository, row: ReviewRow): Promise<Cell[]> {
  return [
    await reviewLink(store, repository, row),
    pullLink(repository, row.pull),
    html`<code>${shortSha(row.head)}</code>`,
    statusBadge(row.status),
    row.findings,
    durationText(row.ms),
    describeCost(countCost(row)),
    timeText(row.at),
  ];
}

function describeFound(tag: string): string {
  const [, outcome, part] = /^(?:(finding|useful|false_positive):?)?(.*)$/s.exec(tag) ?? [];
  const what =
    outcome === 'useful'
      ? 'a useful finding'
      : outcome === 'false_positive'
        ? 'a false positive'
        : 'a finding';
  return part ? `${what} of the ${part.replace(':', ' ')}` : what;
}
