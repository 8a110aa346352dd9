import { html } from 'hono/html';
import { sum } from '../domain/collections.js';
import type { Html } from './layout.js';
import { type Cell, linkTo, table } from './parts.js';

export interface Series {
  name: string;
  colour: 'accent' | 'complete' | 'partial' | 'failed' | 'soft';
  /** Bars are stacked. A limit is a dashed line. */
  shape: 'bars' | 'line' | 'limit';
  /** One for each label; null where there is nothing to measure. */
  values: readonly (number | null)[];
  /** What the table of numbers says, where that is more than the values. */
  cells?: readonly Cell[];
}

export interface Plot {
  title: string;
  labels: readonly string[];
  /** Leads to what is behind a label's numbers. */
  link?: (label: string) => string;
  series: readonly Series[];
  format: (value: number) => string;
  /** The top of the scale. By default, the highest value rounded up. */
  top?: number;
}

/** The drawing is this many units wide and high, and is stretched to fit. Its labels are HTML, and are not. */
const SIZE = 100;

export function plot({ title, labels, link, series, format, top: given }: Plot): Html {
  const bars = series.filter(({ shape }) => shape === 'bars');
  const stackAt = (index: number, count = bars.length): number =>
    sum(bars.slice(0, count).map(({ values }) => values[index] ?? 0));
  const highest = Math.max(
    0,
    ...labels.map((_, index) => stackAt(index)),
    ...series.flatMap(({ values }) => values.map(Number)),
  );
  const top = given ?? roundUp(highest);
  const step = SIZE / labels.length;
  const y = (value: number): string => (SIZE - (value / top) * SIZE).toFixed(2);
  const x = (index: number): string => (index * step).toFixed(2);

  const marks = series.map((each) => {
    const points = each.values.flatMap((value, index) => (value === null ? [] : [{ value, index }]));
    if (each.shape === 'limit')
      return html`<path class="limit ${each.colour}" d="M0 ${y(points[0]?.value ?? 0)}H${SIZE}" />`;
    if (each.shape === 'line') {
      const at = points.map(({ value, index }) => `${x(index + 0.5)} ${y(value)}`);
      return html`<path
          class="line ${each.colour}"
          d="${at.map((point, index) => (index ? 'L' : 'M') + point).join('')}"
        />
        <path class="dots ${each.colour}" d="${at.map((point) => `M${point}h0`).join('')}" />`;
    }
    const rectangles = points.map(({ value, index }) => {
      const below = stackAt(index, bars.indexOf(each));
      return `M${x(index + 0.15)} ${y(below)}V${y(below + value)}H${x(index + 0.85)}V${y(below)}z`;
    });
    return html`<path class="bars ${each.colour}" d="${rectangles.join('')}" />`;
  });
  const rows = labels.map((label, index) => [
    link ? linkTo(link(label), label) : label,
    ...series.map(
      ({ values, cells }) =>
        cells?.[index] ?? (typeof values[index] === 'number' ? format(values[index]) : '-'),
    ),
  ]);

  return html`<figure class="card">
    <figcaption>${title}</figcaption>
    <div class="plot">
      <div class="scale">
        ${[top, top / 2, 0].map((value) => html`<span>${value && format(value)}</span>`)}
      </div>
      <svg viewBox="0 0 ${SIZE} ${SIZE}" preserveAspectRatio="none" role="img" aria-label="${title}">
        <path class="grid" d="M0 0H${SIZE}M0 ${SIZE / 2}H${SIZE}M0 ${SIZE}H${SIZE}" />
        ${marks}
      </svg>
      <div class="ends"><span>${labels[0]}</span><span>${labels.at(-1)}</span></div>
    </div>
    <ul class="legend">
      ${series.map(({ name, colour }) => html`<li><i class="${colour}"></i>${name}</li>`)}
    </ul>
    <details>
      <summary>Numbers</summary>
      ${table(['When', ...series.map(({ name }) => name)], rows)}
    </details>
  </figure>`;
}

/** Up to 2, 4, 6, 8 or 10 times a power of ten, so that half of it is round too. */
function roundUp(value: number): number {
  if (value === 0) return 2;
  const unit = 2 * 10 ** Math.floor(Math.log10(value));
  return Math.ceil(value / unit) * unit;
}
