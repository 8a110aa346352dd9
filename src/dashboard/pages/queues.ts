import { Hono } from 'hono';
import { html } from 'hono/html';
import type { Service } from '../../service/context.js';
import type { IncompletePull } from '../../store/incomplete-pulls.js';
import { findFinishTime } from '../../store/pulls.js';
import { RETENTION_DAYS } from '../../store/retention.js';
import type { Store } from '../../store/store.js';
import { page } from '../layout.js';
import { PAGE_SIZE, readPage } from '../paging.js';
import { type Cell, pullLink, retryButton, reviewLink, statusBadge, table, timeText } from '../parts.js';
import { PATHS } from '../paths.js';

export function queueRoutes({ store, queues }: Service): Hono {
  return new Hono().get(PATHS.queues, async (c) => {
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
    const { skip, links } = readPage(c, await store.incomplete.count());
    const rows = await Promise.all(
      (await store.incomplete.list(skip, PAGE_SIZE)).map((each) => toRow(store, each)),
    );
    const none = `None in the last ${RETENTION_DAYS.reviewDetails} days.`;
    const body = html`<p class="soft">
        Single jobs can be inspected and retried in <a href="${PATHS.board}">bull-board</a>.
      </p>
      ${table(['Queue', 'Waiting', 'Running', 'Delayed', 'Failed'], await Promise.all(counts))}
      <h2>Open pull requests whose last review is incomplete</h2>
      ${table(
        ['Review', 'Pull request', 'Status', 'Finished', 'Action'],
        rows.filter((row) => row !== undefined),
        none,
      )}
      ${links}`;
    return c.html(page('Queues', 'Queues', body));
  });
}

async function toRow(
  store: Store,
  { key: { scope, pull }, record }: IncompletePull,
): Promise<Cell[] | undefined> {
  const repository = await store.repositories.get(scope);
  const { title, run, outcome } = record;
  if (!repository || !run || !outcome) return undefined;
  return [
    await reviewLink(store, repository, { pull, generation: run.generation, title }),
    pullLink(repository, pull),
    statusBadge(outcome.status),
    timeText(findFinishTime(record)),
    retryButton(repository, pull, run.generation),
  ];
}
