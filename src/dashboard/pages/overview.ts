import { type Context, Hono } from 'hono';
import { html } from 'hono/html';
import { groupBy } from '../../domain/collections.js';
import { toDay } from '../../domain/days.js';
import { type Installation, qualifyName } from '../../domain/repository.js';
import { some } from '../../domain/text.js';
import { overallFigure } from '../../pull/learning/feedback-figures.js';
import { rateText } from '../../pull/learning/feedback-table.js';
import { addCosts, addTotals, INCOMPLETE, selectReviews } from '../../pull/learning/totals.js';
import type { Service } from '../../service/context.js';
import { type Spent, spentIn } from '../../store/ledger.js';
import type { KnownRepository } from '../../store/repositories.js';
import { budgetMeter, describeCost, findOutsideCosts, roundRemainder, toCost } from '../cost.js';
import { type Html, page } from '../layout.js';
import { costPlot, type DailyCosts, DEPTH_MS, depthPlot, reviewPlots } from '../overview-plots.js';
import { takePage } from '../paging.js';
import { durationOrDash, figureLink, linkTo, table, tiles } from '../parts.js';
import { PATHS, withQuery } from '../paths.js';
import { catchUp, periodLinks, readPeriod } from '../period.js';
import { plot } from '../plot.js';

const OUTSIDE =
  'Spending outside reviews went on answers to questions, and on reviews that are not listed: those that are still running, were overtaken by a push, broke off or were deleted.';
const UNPRICED =
  'A model with no known price was called, so what it cost is left out, and the dollar budgets do not hold for it. Set its usd_per_million_tokens in the operator file.';

export function overviewRoutes(service: Service): Hono {
  return new Hono().get(PATHS.overview, async (c) => c.html(await overview(service, c)));
}

async function overview(service: Service, c: Context): Promise<Html> {
  const { store, settings } = service;
  const period = readPeriod(c);
  const lag = await catchUp(service, period);
  const [byDay, ledger, repositories, samples] = await Promise.all([
    store.totals.read(period.days),
    store.totals.readSpending(period.days),
    store.repositories.all(),
    store.queueDepth.samples(DEPTH_MS),
  ]);
  const installations = groupBy(repositories, ({ installation }) => installation);
  const reviews = byDay.map((totals) => addCosts(Object.values(totals.reviews)));
  const costs: DailyCosts = {
    reviews,
    outside: findOutsideCosts(ledger.map(toCost), reviews),
    costliestUsd: installations.size > 1 ? ledger.map(({ mostUsd }) => mostUsd) : undefined,
  };

  const totals = addTotals(byDay);
  const { time, useful, false_positive } = overallFigure('all', totals);
  const behind = (found?: string): string => withQuery(PATHS.reviews, { days: period.name, found });
  const figures = {
    Reviews: figureLink(behind(), time.reviews),
    Incomplete: figureLink(`${behind()}&status=incomplete`, selectReviews(totals, INCOMPLETE).times.length),
    'Median time': figureLink(behind(), durationOrDash(time.median_ms)),
    'Cost of reviews': figureLink(behind(), describeCost(addCosts(reviews))),
    Useful: figureLink(behind('useful'), rateText(useful)),
    'False positives': figureLink(behind('false_positive'), rateText(false_positive)),
  };
  const plots = [
    ...reviewPlots(period.days, byDay),
    costPlot(period.days, costs, settings.operator.budget.usd_per_day),
    depthPlot(samples),
  ];
  const body = html`${lag}${periodLinks(period)}${tiles(figures)}
    <div class="plots">${plots.map(plot)}</div>
    <h2>Spending</h2>
    ${renderSpending(costs, behind())}
    <h2>Budgets</h2>
    ${await renderBudgets(service, c, installations)}`;
  return page('Overview', period.days.length === 1 ? `Overview of ${period.name}` : 'Overview', body);
}

function renderSpending({ reviews, outside }: DailyCosts, reviewsAddress: string): Html {
  const total = addCosts([...reviews, ...outside]);
  const lines = [
    [linkTo(reviewsAddress, 'Reviews'), addCosts(reviews)],
    ['Outside reviews', roundRemainder(addCosts(reviews), addCosts(outside))],
    ['Total', total],
  ] as const;
  const rows = lines.map(([name, cost]) => [name, describeCost(cost), cost.tokens.toLocaleString('en-US')]);
  return html`${total.unpricedTokens > 0 ? html`<p class="card notice">${UNPRICED}</p>` : ''}
    ${table(['Spent on', 'Cost', 'Tokens'], rows)}
    <p class="soft">${OUTSIDE}</p>`;
}

async function renderBudgets(
  { store, settings }: Service,
  c: Context,
  installations: ReadonlyMap<Installation, KnownRepository[]>,
): Promise<Html> {
  const { budget } = settings.operator;
  const today = toDay(Date.now());
  const accounts = await Promise.all(
    [...installations].map(async ([installation, own]) => {
      const read = (period: string): Promise<Spent> => spentIn(store.redis, installation, period);
      const [day, month] = await Promise.all([read(today), read(today.slice(0, 7))]);
      return { installation, own, day, month };
    }),
  );
  const { shown, links } = takePage(
    c,
    accounts.sort((a, b) => b.month.usd - a.month.usd),
  );
  const rows = shown.map(({ installation, own, day, month }) => [
    some(own.map(qualifyName)),
    installation,
    budgetMeter(day, budget.usd_per_day),
    budgetMeter(month, budget.usd_per_month),
  ]);
  return html`${table(['Repositories', 'Installation', 'Today', 'This month'], rows)}${links}`;
}
