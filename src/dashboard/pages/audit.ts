import { Hono } from 'hono';
import { html } from 'hono/html';
import { AUDIT_HEADINGS, auditCells } from '../../pull/learning/audit.js';
import type { Service } from '../../service/context.js';
import { toScope } from '../../store/keys.js';
import { filterForm, periodField, readRepository, repositoryField } from '../filters.js';
import { page } from '../layout.js';
import { olderLinks, PAGE_SIZE, readBefore } from '../paging.js';
import { pullLink, table, timeText } from '../parts.js';
import { PATHS } from '../paths.js';
import { catchUp, readPeriod } from '../period.js';

const ABOUT = 'Who dismissed or ignored a critical finding, overrode a check, or had all lessons forgotten.';

export function auditRoutes(service: Service): Hono {
  const { store } = service;
  return new Hono().get(PATHS.audit, async (c) => {
    const period = readPeriod(c);
    const repositories = await store.repositories.all();
    const chosen = readRepository(c, repositories);
    const lag = await catchUp(service, period);
    const query = {
      days: period.days,
      scope: chosen && toScope(chosen),
      before: readBefore(c),
      most: PAGE_SIZE,
    };
    const { items, next } = await store.lists.audit(query);
    const rows = items.flatMap(({ scope, entry }) => {
      const repository = repositories.find((each) => toScope(each) === scope);
      const cells = auditCells(entry).map((text, at) =>
        at < 2 ? text : html`<span class="text">${text}</span>`,
      );
      return repository ? [[timeText(entry.at), pullLink(repository, entry.pull), ...cells]] : [];
    });
    const body = html`${lag}${filterForm(PATHS.audit, [repositoryField(repositories, chosen), periodField(period)])}
      <p class="soft">${ABOUT}</p>
      ${table(['When', 'Where', ...AUDIT_HEADINGS], rows, 'Nobody has, in this period.')}
      ${olderLinks(c, next, 'entries')}`;
    return c.html(page('Audit', 'Audit log', body));
  });
}
