import { Hono } from 'hono';
import { html } from 'hono/html';
import { qualifyName } from '../../domain/repository.js';
import { type Memory, mutedRules } from '../../pull/learning/lessons.js';
import type { Service } from '../../service/context.js';
import { toScope } from '../../store/keys.js';
import type { KnownRepository } from '../../store/repositories.js';
import { type Html, page } from '../layout.js';
import { button, pullLink, table, timeText } from '../parts.js';
import { PATHS } from '../paths.js';
import { readField, requireRepository } from '../request.js';

const NOTHING = 'Nothing has been learned yet. Dismissals, /diffjury missed and /diffjury remember teach it.';

export function learningRoutes({ store }: Service): Hono {
  return new Hono()
    .get(PATHS.learning, async (c) => {
      const memories = await Promise.all(
        (await store.repositories.all()).map(async (repository) => ({
          repository,
          memory: await store.learning(toScope(repository)).memory(),
        })),
      );
      const sections = memories
        .filter(({ memory }) => memory.lessons.length > 0)
        .map(({ repository, memory }) => renderLessons(repository, memory));
      return c.html(
        page(
          'Learning',
          'Learning',
          sections.length > 0 ? html`${sections}` : html`<p class="soft">${NOTHING}</p>`,
        ),
      );
    })
    .post(PATHS.forget, async (c) => {
      const repository = await requireRepository(store, await readField(c, 'scope'));
      await store.learning(toScope(repository)).forget([await readField(c, 'id')]);
      return c.redirect(PATHS.learning, 303);
    });
}

function renderLessons(repository: KnownRepository, memory: Memory): Html {
  const muted = [...mutedRules(memory)];
  const rows = memory.lessons.map(({ id, kind, text, path, pull, by, at }) => [
    html`${text}${path ? html`<br /><code class="soft">${path}</code>` : ''}`,
    kind,
    html`${by} in ${pullLink(repository, pull)}`,
    timeText(at),
    button(PATHS.forget, 'Forget', { scope: toScope(repository), id }),
  ]);
  return html`<h2>${qualifyName(repository)}</h2>
    ${muted.length > 0 ? html`<p class="card notice">These dismissals hold back: ${muted.join(', ')}.</p>` : ''}
    ${table(['Lesson', 'Kind', 'Taught by', 'When', 'Action'], rows)}`;
}
