import { Hono } from 'hono';
import { html } from 'hono/html';
import { computeFigures } from '../../pull/learning/feedback-figures.js';
import {
  FIGURE_HEADINGS,
  FIGURE_LEGEND,
  figureCells,
  figureTables,
} from '../../pull/learning/feedback-table.js';
import type { Service } from '../../service/context.js';
import { page } from '../layout.js';
import { periodLinks, table } from '../parts.js';
import { PATHS } from '../paths.js';
import { readPeriod } from '../request.js';

export function feedbackRoutes({ store }: Service): Hono {
  return new Hono().get(PATHS.feedback, async (c) => {
    const period = readPeriod(c);
    const histories = await Promise.all(
      (await store.repositories.all()).map((each) => store.loadFeedback(each, period.since)),
    );
    const tables = figureTables(computeFigures(histories)).map(([title, rows]) =>
      table(
        [title, ...FIGURE_HEADINGS],
        rows.map((row) => [row.name, ...figureCells(row)]),
      ),
    );
    return c.html(
      page(
        'Feedback',
        'Feedback',
        html`${periodLinks(period)}
          <p class="soft">${FIGURE_LEGEND.join(' ')}</p>
          ${tables}`,
      ),
    );
  });
}
