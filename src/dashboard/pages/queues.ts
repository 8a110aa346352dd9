import { randomUUID } from 'node:crypto';
import { Hono } from 'hono';
import { html } from 'hono/html';
import { HTTPException } from 'hono/http-exception';
import { groupBy } from '../../domain/collections.js';
import { qualifyName } from '../../domain/repository.js';
import type { Service } from '../../service/context.js';
import { requestReview } from '../../service/requests.js';
import { toScope } from '../../store/keys.js';
import { RETENTION_DAYS } from '../../store/retention.js';
import type { Store } from '../../store/store.js';
import { page } from '../layout.js';
import { type Cell, retryButton, reviewLink, statusBadge, table, timeText } from '../parts.js';
import { PATHS } from '../paths.js';
import { DAY_MS, readField, requireRepository } from '../request.js';

export function queueRoutes(service: Service): Hono {
  const { store, queues } = service;
  return new Hono()
    .get(PATHS.queues, async (c) => {
      const counts = Object.entries(queues.all).map(async ([name, queue]) => {
        const {
          waiting = 0,
          prioritized = 0,
          active = 0,
          delayed = 0,
          failed = 0,
        } = await queue.getJobCounts();
        return [
          html`<a href="${PATHS.board}/queue/${name}">${name}</a>`,
          waiting + prioritized,
          active,
          delayed,
          failed,
        ];
      });
      const body = html`${c.req.query('asked') ? html`<p class="card notice" role="status">The review was queued.</p>` : ''}
        <p class="soft">
          Single jobs can be inspected and retried in <a href="${PATHS.board}">bull-board</a>.
        </p>
        ${table(['Queue', 'Waiting', 'Running', 'Delayed', 'Failed'], await Promise.all(counts))}
        <h2>Open pull requests whose last review is incomplete</h2>
        ${table(['Pull request', 'Repository', 'Status', 'Finished', 'Action'], await incomplete(store), 'None.')}`;
      return c.html(page('Queues', 'Queues', body));
    })
    .post(PATHS.retry, async (c) => {
      const scope = toScope(await requireRepository(store, await readField(c, 'scope')));
      const key = { scope, pull: Number(await readField(c, 'pull')) };
      if ((await store.pulls.load(key))?.closed !== false)
        throw new HTTPException(404, { message: 'There is no such open pull request.' });
      await requestReview(service, key, randomUUID(), { at: Date.now() });
      return c.redirect(`${PATHS.queues}?asked=1`, 303);
    });
}

async function incomplete(store: Store): Promise<Cell[][]> {
  const rows: Cell[][] = [];
  for (const repository of await store.repositories.all()) {
    const scope = toScope(repository);
    const reviews = await store.history(scope).rows(Date.now() - RETENTION_DAYS.reviewDetails * DAY_MS);
    for (const [pull, [last]] of groupBy(reviews, (row) => row.pull)) {
      const record = last.status === 'complete' ? undefined : await store.pulls.load({ scope, pull });
      if (!record || record.closed || record.request || record.run?.generation !== last.generation) continue;
      rows.push([
        reviewLink(repository, last),
        qualifyName(repository),
        statusBadge(last.status),
        timeText(last.at),
        retryButton(repository, pull),
      ]);
    }
  }
  return rows;
}
