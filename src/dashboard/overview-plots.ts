import { groupBy } from '../domain/collections.js';
import type { Day } from '../domain/days.js';
import { overallFigure } from '../pull/learning/feedback-figures.js';
import { type Cost, selectReviews, STATUSES, type Totals } from '../pull/learning/totals.js';
import { durationText } from '../render/phrases.js';
import type { DepthSample } from '../store/queue-depth.js';
import { describeCost, dollars } from './cost.js';
import { timeText } from './parts.js';
import { PATHS, withQuery } from './paths.js';
import type { Plot, Series } from './plot.js';

const HOUR_MS = 3600_000;
const DEPTH_HOURS = 48;
export const DEPTH_MS = DEPTH_HOURS * HOUR_MS;

/** One of each for every day. */
export interface DailyCosts {
  reviews: readonly Cost[];
  outside: readonly Cost[];
  /** Absent where there is only one installation. */
  costliestUsd: readonly number[] | undefined;
}

export function reviewPlots(labels: readonly Day[], totals: readonly Totals[]): Plot[] {
  const figures = totals.map((each) => overallFigure('', each));
  const slowest = totals.map((each) =>
    selectReviews(each).times.reduce<number | null>((most, ms) => Math.max(most ?? 0, ms), null),
  );
  const line = (name: string, colour: Series['colour'], values: Series['values']): Series => ({
    name,
    colour,
    shape: 'line',
    values,
  });
  return [
    {
      title: 'Reviews a day',
      labels,
      link,
      format: String,
      series: STATUSES.map((name) => ({
        name,
        colour: name,
        shape: 'bars',
        values: totals.map(({ reviews }) => reviews[name]?.times.length ?? 0),
      })),
    },
    {
      title: 'Time to the review',
      labels,
      link,
      format: durationText,
      series: [
        line('slowest', 'soft', slowest),
        line(
          'median',
          'accent',
          figures.map(({ time }) => time.median_ms),
        ),
      ],
    },
    {
      title: "What became of each day's findings",
      labels,
      link: (day) => withQuery(PATHS.feedback, { days: day }),
      top: 1,
      format: (rate) => `${Math.round(rate * 100)}%`,
      series: [
        line(
          'useful',
          'complete',
          figures.map(({ useful }) => useful.rate),
        ),
        line(
          'false positive',
          'failed',
          figures.map((each) => each.false_positive.rate),
        ),
      ],
    },
  ];
}

export function costPlot(
  labels: readonly Day[],
  { reviews, outside, costliestUsd }: DailyCosts,
  budgetUsd: number,
): Plot {
  const bars = (name: string, colour: Series['colour'], costs: readonly Cost[]): Series => ({
    name,
    colour,
    shape: 'bars',
    values: costs.map(({ microUsd }) => microUsd / 1e6),
    cells: costs.map(describeCost),
  });
  const series = [bars('reviews', 'accent', reviews), bars('outside reviews', 'soft', outside)];
  if (costliestUsd)
    series.push({
      name: 'costliest installation',
      colour: 'partial',
      shape: 'line',
      values: costliestUsd.map((usd) => usd || null),
    });
  series.push({
    name: 'budget of an installation',
    colour: 'failed',
    shape: 'limit',
    values: labels.map(() => budgetUsd),
  });
  return { title: 'Cost a day', labels, link, format: dollars, series };
}

export function depthPlot(samples: readonly DepthSample[]): Plot {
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

function link(day: Day): string {
  return withQuery(PATHS.reviews, { days: day });
}
