import { Hono } from 'hono';
import { html } from 'hono/html';
import { qualifyName } from '../../domain/repository.js';
import { overallFigure } from '../../pull/learning/feedback-figures.js';
import { rateText } from '../../pull/learning/feedback-table.js';
import { addTotals, INCOMPLETE, selectReviews } from '../../pull/learning/totals.js';
import type { Service } from '../../service/context.js';
import { splitWords } from '../../store/daily/lines.js';
import { toScope } from '../../store/keys.js';
import { describeCost } from '../cost.js';
import { filterForm, periodField, searchField } from '../filters.js';
import { page } from '../layout.js';
import { takePage } from '../paging.js';
import { type Cell, durationOrDash, figureLink, linkTo, table } from '../parts.js';
import { PATHS, type Query, repositoryPath, withQuery } from '../paths.js';
import { catchUp, readPeriod } from '../period.js';

const HEADINGS = ['Repository', 'Reviews', 'Incomplete', 'Median time', 'Cost', 'Useful'];

export function repositoryRoutes(service: Service): Hono {
  const { store } = service;
  return new Hono().get(PATHS.repositories, async (c) => {
    const period = readPeriod(c);
    const text = c.req.query('q')?.trim() ?? '';
    const matching = (await store.repositories.all()).filter((each) =>
      splitWords(text).every((word) => qualifyName(each).toLowerCase().includes(word)),
    );
    const { shown, links } = takePage(c, matching);
    const lag = await catchUp(service, period);
    const all = await store.totals.readByRepository(period.days, shown.map(toScope));

    const rows = shown.map((repository, index): Cell[] => {
      const totals = all[index] ?? addTotals([]);
      const { name, time, useful } = overallFigure(qualifyName(repository), totals);
      const behind = (query?: Query): string =>
        withQuery(repositoryPath(toScope(repository)), { days: period.name, ...query });
      return [
        linkTo(behind(), name),
        figureLink(behind(), time.reviews),
        figureLink(behind({ status: 'incomplete' }), selectReviews(totals, INCOMPLETE).times.length),
        figureLink(behind(), durationOrDash(time.median_ms)),
        figureLink(behind(), describeCost(selectReviews(totals))),
        figureLink(behind({ found: 'useful' }), rateText(useful)),
      ];
    });
    const none = text
      ? 'No repository has that in its name.'
      : 'None yet. Install the App, and open a pull request.';
    const form = filterForm(PATHS.repositories, [searchField(text, 'Name'), periodField(period)]);
    return c.html(
      page('Repositories', 'Repositories', html`${lag}${form}${table(HEADINGS, rows, none)}${links}`),
    );
  });
}
