import { Hono } from 'hono';
import { html } from 'hono/html';
import { sum } from '../../domain/collections.js';
import type { Lesson } from '../../domain/lesson.js';
import { qualifyName } from '../../domain/repository.js';
import { clip } from '../../domain/text.js';
import { type Memory, mutedRules } from '../../pull/learning/lessons.js';
import type { Service } from '../../service/context.js';
import { toScope } from '../../store/keys.js';
import type { KnownRepository } from '../../store/repositories.js';
import { filterForm, readRepository, repositoryField } from '../filters.js';
import { type Html, page } from '../layout.js';
import { PAGE_SIZE, readPage } from '../paging.js';
import { button, linkTo, notice, pullLink, table, timeText } from '../parts.js';
import { PATHS, withQuery } from '../paths.js';
import { readField, requireRepository } from '../request.js';

const NOTHING = 'Nothing has been learned yet. Dismissals, /diffjury missed and /diffjury remember teach it.';

export function learningRoutes({ store }: Service): Hono {
  return new Hono()
    .get(PATHS.learning, async (c) => {
      const all = await store.repositories.all();
      const chosen = readRepository(c, all);
      const repositories = chosen ? [chosen] : all;
      const counts = await Promise.all(
        repositories.map((each) => store.learning(toScope(each)).countLessons()),
      );
      const { skip, links } = readPage(c, sum(counts));

      // The pages run through one repository's lessons after another's, and only those on this page are read.
      const sections: Html[] = [];
      let first = skip;
      for (const [index, repository] of repositories.entries()) {
        const [count, end] = [counts[index] ?? 0, first + PAGE_SIZE];
        if (count > Math.max(0, first) && end > 0) {
          const memory = await store.learning(toScope(repository)).memory();
          sections.push(renderLessons(repository, memory, memory.lessons.slice(Math.max(0, first), end)));
        }
        first -= count;
      }
      const body = html`${filterForm(PATHS.learning, [repositoryField(all, chosen)])}
      ${sections.length > 0 ? sections : html`<p class="soft">${NOTHING}</p>`} ${links}`;
      return c.html(page('Learning', 'Learning', body));
    })
    .post(PATHS.forget, async (c) => {
      const scope = toScope(await requireRepository(store, await readField(c, 'scope')));
      const id = await readField(c, 'id');
      await store.learning(scope).forgetOne(id);
      // In the list, the next lesson's button would now lie under the second half of a double click.
      return c.redirect(withQuery(PATHS.forgotten, { repository: scope, id }), 303);
    })
    .get(PATHS.forgotten, async (c) => {
      const repository = await requireRepository(store, c.req.query('repository'));
      const [scope, name] = [toScope(repository), qualifyName(repository)];
      const text = await store.learning(scope).readForgotten(c.req.query('id') ?? '');
      const body = html`${notice(text === undefined ? 'That lesson was already gone.' : `Forgotten in ${name}: ${text}`)}
        <p>${linkTo(withQuery(PATHS.learning, { repository: scope }), `Back to the lessons of ${name}`)}</p>`;
      return c.html(page('Learning', 'Learning', body));
    });
}

function renderLessons(repository: KnownRepository, memory: Memory, shown: readonly Lesson[]): Html {
  const muted = [...mutedRules(memory)];
  const rows = shown.map(({ id, kind, text, path, pull, by, at }) => [
    html`${text}${path ? html`<br /><code class="soft">${path}</code>` : ''}`,
    kind,
    html`${by} in ${pullLink(repository, pull)}`,
    timeText(at),
    button(PATHS.forget, 'Forget', clip(text, 100), { scope: toScope(repository), id }),
  ]);
  return html`<h2>${qualifyName(repository)}</h2>
    ${muted.length > 0 ? html`<p class="card notice">These dismissals hold back: ${muted.join(', ')}.</p>` : ''}
    ${table(['Lesson', 'Kind', 'Taught by', 'When', 'Action'], rows)}`;
}
