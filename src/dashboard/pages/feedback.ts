import { Hono } from 'hono';
import { html } from 'hono/html';
import { qualifyName } from '../../domain/repository.js';
import { computeFigures, type Figure, overallFigure } from '../../pull/learning/feedback-figures.js';
import {
  FIGURE_HEADINGS,
  FIGURE_LEGEND,
  figureCells,
  figureTables,
} from '../../pull/learning/feedback-table.js';
import { addTotals } from '../../pull/learning/totals.js';
import type { Service } from '../../service/context.js';
import { toScope } from '../../store/keys.js';
import { filterForm, periodField, readRepository, repositoryField } from '../filters.js';
import { page } from '../layout.js';
import { takePage } from '../paging.js';
import { type Cell, figureLink, linkTo, table } from '../parts.js';
import { PATHS, type Query, withQuery } from '../paths.js';
import { catchUp, readPeriod } from '../period.js';

export function feedbackRoutes(service: Service): Hono {
  const { store } = service;
  return new Hono().get(PATHS.feedback, async (c) => {
    const period = readPeriod(c);
    const repositories = await store.repositories.all();
    const chosen = readRepository(c, repositories);
    const scope = chosen && toScope(chosen);
    const { shown, links } = takePage(c, chosen ? [chosen] : repositories);
    const lag = await catchUp(service, period);
    const [byDay, byRepository, parts] = await Promise.all([
      store.totals.read(period.days, scope),
      store.totals.readByRepository(period.days, shown.map(toScope)),
      store.totals.readParts(period.days, scope),
    ]);
    const own = shown.map((each, index) =>
      overallFigure(qualifyName(each), byRepository[index] ?? addTotals([])),
    );
    const figures = computeFigures(addTotals(byDay), own, parts);

    const tables = figureTables(figures).map(([title, rows, kind], number) => {
      const headings = [title, ...FIGURE_HEADINGS];
      if (!kind) {
        const cells = rows.map((row, index) =>
          toCells(row, { repository: shown[index] && toScope(shown[index]), days: period.name }),
        );
        return html`${table(headings, cells)}${links}`;
      }
      const part = takePage(c, rows, `page${number}`);
      const cells = part.shown.map((row) =>
        toCells(row, { repository: scope, days: period.name, found: `${kind}:${row.name}` }),
      );
      return html`${table(headings, cells)}${part.links}`;
    });
    const body = html`${lag}${filterForm(PATHS.feedback, [repositoryField(repositories, chosen), periodField(period)])}
      <p class="soft">${FIGURE_LEGEND.join(' ')}</p>
      ${tables}`;
    return c.html(page('Feedback', 'Feedback', body));
  });
}

/** `query` chooses the row's reviews. */
function toCells(figure: Figure, query: Query): Cell[] {
  const behind = (outcome?: string): string => {
    const found = query.found && outcome ? `${outcome}:${query.found}` : (query.found ?? outcome);
    return withQuery(PATHS.reviews, { ...query, found });
  };
  const lessons = withQuery(PATHS.learning, { repository: query.repository });
  const addresses = [
    behind(query.found ? undefined : 'finding'),
    behind('useful'),
    behind('false_positive'),
    lessons,
    behind(),
  ];
  return [
    linkTo(behind(), figure.name),
    ...figureCells(figure).map((text, index) => figureLink(addresses[index] ?? '', text)),
  ];
}
