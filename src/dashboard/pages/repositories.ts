import { Hono } from 'hono';
import { html } from 'hono/html';
import { sum } from '../../domain/collections.js';
import { qualifyName } from '../../domain/repository.js';
import { overallFigure } from '../../pull/learning/feedback-figures.js';
import { rateText } from '../../pull/learning/feedback-table.js';
import { durationText, shortSha } from '../../render/phrases.js';
import type { Service } from '../../service/context.js';
import { toScope } from '../../store/keys.js';
import { page } from '../layout.js';
import {
  dollars,
  durationOrDash,
  periodLinks,
  reviewLink,
  statusBadge,
  table,
  timeText,
  totalDollars,
} from '../parts.js';
import { PATHS, repositoryPath } from '../paths.js';
import { readPeriod, requireRepository } from '../request.js';

const PAGE_SIZE = 50;

export function repositoryRoutes({ store }: Service): Hono {
  return new Hono()
    .get(PATHS.repositories, async (c) => {
      const period = readPeriod(c);
      const rows = (await store.repositories.all()).map(async (repository) => {
        const history = await store.loadFeedback(repository, period.since);
        const { time, useful } = overallFigure(qualifyName(repository), [history]);
        return [
          html`<a href="${repositoryPath(toScope(repository))}">${qualifyName(repository)}</a>`,
          time.reviews,
          history.reviews.filter(({ status }) => status !== 'complete').length,
          durationOrDash(time.median_ms),
          totalDollars(sum(history.reviews.map(({ usage }) => usage.cost_usd ?? 0)), history.reviews),
          rateText(useful),
        ];
      });
      const headings = ['Repository', 'Reviews', 'Incomplete', 'Median time', 'Cost', 'Useful'];
      const list = table(
        headings,
        await Promise.all(rows),
        'None yet. Install the App, and open a pull request.',
      );
      return c.html(page('Repositories', 'Repositories', html`${periodLinks(period)}${list}`));
    })
    .get(repositoryPath(':scope'), async (c) => {
      const repository = await requireRepository(store, c.req.param('scope'));
      const before = Number(c.req.query('before')) || Infinity;
      const reviews = (await store.history(toScope(repository)).rows()).filter(({ at }) => at < before);
      const shown = reviews.slice(0, PAGE_SIZE);
      const rows = shown.map((row) => [
        reviewLink(repository, row),
        html`<code>${shortSha(row.head)}</code>`,
        statusBadge(row.status),
        row.findings,
        durationText(row.ms),
        dollars(row.usage.cost_usd),
        timeText(row.at),
      ]);
      const older =
        reviews.length > PAGE_SIZE
          ? html`<p><a href="?before=${shown.at(-1)?.at}">Older reviews</a></p>`
          : '';
      const list = table(['Pull request', 'Commit', 'Status', 'Findings', 'Time', 'Cost', 'Finished'], rows);
      return c.html(page('Repositories', qualifyName(repository), html`${list}${older}`));
    });
}
