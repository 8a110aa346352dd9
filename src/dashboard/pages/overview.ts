import { Hono } from 'hono';
import { html } from 'hono/html';
import type { Budget } from '../../domain/budget.js';
import { groupBy, sum } from '../../domain/collections.js';
import { type Installation, qualifyName } from '../../domain/repository.js';
import { some } from '../../domain/text.js';
import { type RepositoryFeedback, overallFigure } from '../../pull/learning/feedback-figures.js';
import { rateText } from '../../pull/learning/feedback-table.js';
import { durationText } from '../../render/phrases.js';
import type { Service } from '../../service/context.js';
import type { ReviewRow } from '../../store/history.js';
import { spentIn } from '../../store/ledger.js';
import type { DepthSample } from '../../store/queue-depth.js';
import { type Html, page } from '../layout.js';
import { dollars, durationOrDash, periodLinks, table, tiles, timeText, totalDollars } from '../parts.js';
import { PATHS } from '../paths.js';
import { type Plot, plot } from '../plot.js';
import { DAY_MS, type Period, readPeriod } from '../request.js';

const HOUR_MS = 3600_000;
const DEPTH_HOURS = 48;

interface Spending {
  installation: Installation;
  names: string[];
  daily: number[];
  month: number;
}

export function overviewRoutes(service: Service): Hono {
  return new Hono().get(PATHS.overview, async (c) => c.html(await overview(service, readPeriod(c))));
}

async function overview({ store, settings }: Service, period: Period): Promise<Html> {
  const days = Array.from({ length: period.days }, (_, index) => toDay(period.since + index * DAY_MS));
  const today = toDay(Date.now());
  const repositories = await store.repositories.all();
  const histories = await Promise.all(repositories.map((each) => store.loadFeedback(each, period.since)));
  const spending = await Promise.all(
    [...groupBy(repositories, ({ installation }) => installation)].map(
      async ([installation, own]): Promise<Spending> => {
        const usd = async (when: string): Promise<number> =>
          (await spentIn(store.redis, installation, when)).usd;
        const [month = 0, ...daily] = await Promise.all([today.slice(0, 7), ...days].map(usd));
        return { installation, names: own.map(qualifyName), daily, month };
      },
    ),
  );

  const { budget } = settings.operator;
  const total = overallFigure('all', histories);
  const plots = [
    ...reviewPlots(days, histories),
    costPlot(days, spending, budget),
    depthPlot(await store.queueDepth.samples()),
  ];
  const against = (usd: number, cap: number, reviews: ReviewRow[]): Html =>
    html`<meter value="${usd}" max="${cap}"></meter> ${totalDollars(usd, reviews)} of ${dollars(cap)}`;
  const reviewsIn = (installation: Installation, when: string): ReviewRow[] =>
    histories
      .filter((_, index) => repositories[index]?.installation === installation)
      .flatMap(({ reviews }) => reviews.filter(({ at }) => toDay(at).startsWith(when)));
  const rows = spending
    .sort((a, b) => b.month - a.month)
    .map(({ installation, names, daily, month }) => [
      some(names),
      installation,
      against(daily.at(-1) ?? 0, budget.usd_per_day, reviewsIn(installation, today)),
      against(month, budget.usd_per_month, reviewsIn(installation, today.slice(0, 7))),
    ]);
  const figures = {
    Reviews: total.time.reviews,
    'Median time': durationOrDash(total.time.median_ms),
    Cost: totalDollars(
      sum(spending.flatMap(({ daily }) => daily)),
      histories.flatMap(({ reviews }) => reviews),
    ),
    Useful: rateText(total.useful),
    'False positives': rateText(total.false_positive),
  };
  return page(
    'Overview',
    'Overview',
    html`${periodLinks(period)}${tiles(figures)}
      <div class="plots">${plots.map(plot)}</div>
      <h2>Budgets</h2>
      ${table(['Repositories', 'Installation', 'Today', 'This month'], rows)}`,
  );
}

function reviewPlots(labels: readonly string[], histories: readonly RepositoryFeedback<ReviewRow>[]): Plot[] {
  const reviews = groupBy(
    histories.flatMap((history) => history.reviews),
    ({ at }) => toDay(at),
  );
  const entries = groupBy(
    histories.flatMap((history) => history.entries),
    ({ at }) => toDay(at),
  );
  const figures = labels.map((day) =>
    overallFigure(day, [{ entries: entries.get(day) ?? [], reviews: reviews.get(day) ?? [] }]),
  );
  const slowest = labels.map(
    (day) => reviews.get(day)?.reduce((most, { ms }) => Math.max(most, ms), 0) ?? null,
  );
  return [
    {
      title: 'Reviews a day',
      labels,
      format: String,
      series: (['complete', 'partial', 'failed'] as const).map((name) => ({
        name,
        colour: name,
        shape: 'bars',
        values: labels.map((day) => reviews.get(day)?.filter(({ status }) => status === name).length ?? 0),
      })),
    },
    {
      title: 'Time to the review',
      labels,
      format: durationText,
      series: [
        { name: 'slowest', colour: 'soft', shape: 'line', values: slowest },
        {
          name: 'median',
          colour: 'accent',
          shape: 'line',
          values: figures.map(({ time }) => time.median_ms),
        },
      ],
    },
    {
      title: "What became of each day's findings",
      labels,
      top: 1,
      format: (rate) => `${Math.round(rate * 100)}%`,
      series: [
        {
          name: 'useful',
          colour: 'complete',
          shape: 'line',
          values: figures.map(({ useful }) => useful.rate),
        },
        {
          name: 'false positive',
          colour: 'failed',
          shape: 'line',
          values: figures.map((each) => each.false_positive.rate),
        },
      ],
    },
  ];
}

function costPlot(labels: readonly string[], spending: readonly Spending[], budget: Budget): Plot {
  const byDay = labels.map((_, index) =>
    spending.map(({ daily }) => daily[index] ?? 0).sort((a, b) => b - a),
  );
  return {
    title: 'Cost a day',
    labels,
    format: dollars,
    series: [
      {
        name: 'costliest installation',
        colour: 'accent',
        shape: 'bars',
        values: byDay.map(([most = 0]) => most),
      },
      {
        name: 'the others',
        colour: 'soft',
        shape: 'bars',
        values: byDay.map(([, ...others]) => sum(others)),
      },
      {
        name: 'budget of each',
        colour: 'failed',
        shape: 'limit',
        values: labels.map(() => budget.usd_per_day),
      },
    ],
  };
}

function depthPlot(samples: readonly DepthSample[]): Plot {
  const byHour = groupBy(samples, ({ at }) => Math.floor(at / HOUR_MS));
  const hours = Array.from(
    { length: DEPTH_HOURS },
    (_, index) => Math.floor(Date.now() / HOUR_MS) - DEPTH_HOURS + 1 + index,
  );
  const values = hours.map(
    (hour) => byHour.get(hour)?.reduce((most, { jobs }) => Math.max(most, jobs), 0) ?? null,
  );
  return {
    title: 'Queue depth',
    labels: hours.map((hour) => timeText(hour * HOUR_MS).slice(5)),
    format: String,
    series: [{ name: 'most jobs in the hour', colour: 'accent', shape: 'bars', values }],
  };
}

function toDay(at: number | string): string {
  return new Date(at).toISOString().slice(0, 10);
}
