import { Hono } from 'hono';
import { html } from 'hono/html';
import { qualifyName } from '../../domain/repository.js';
import { AUDIT_HEADINGS, auditCells } from '../../pull/learning/audit.js';
import type { Service } from '../../service/context.js';
import { page } from '../layout.js';
import { periodLinks, pullLink, table, timeText } from '../parts.js';
import { PATHS } from '../paths.js';
import { readPeriod } from '../request.js';

const ABOUT = 'Who dismissed or ignored a critical finding, overrode a check, or had all lessons forgotten.';

export function auditRoutes({ store }: Service): Hono {
  return new Hono().get(PATHS.audit, async (c) => {
    const period = readPeriod(c);
    const log = await store.loadAudit(await store.repositories.all(), period.since);
    const rows = log.map(({ repository, entry }) => [
      timeText(entry.at),
      html`${qualifyName(repository)} ${pullLink(repository, entry.pull)}`,
      ...auditCells(entry),
    ]);
    const body = html`${periodLinks(period)}
      <p class="soft">${ABOUT}</p>
      ${table(['When', 'Where', ...AUDIT_HEADINGS], rows, 'Nobody has, in this period.')}`;
    return c.html(page('Audit', 'Audit log', body));
  });
}
