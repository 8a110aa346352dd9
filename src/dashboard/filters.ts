import type { Context } from 'hono';
import { html } from 'hono/html';
import { HTTPException } from 'hono/http-exception';
import { qualifyName } from '../domain/repository.js';
import { toScope } from '../store/keys.js';
import type { KnownRepository } from '../store/repositories.js';
import type { Html } from './layout.js';
import { type Period, PERIODS } from './period.js';

/** The repository that an address chooses, by its scope or its name. */
export function readRepository(
  { req }: Context,
  repositories: readonly KnownRepository[],
): KnownRepository | undefined {
  const given = req.param('scope') ?? req.query('repository')?.trim();
  if (!given) return undefined;
  const found = repositories.find(
    (each) => toScope(each) === given || qualifyName(each).toLowerCase() === given.toLowerCase(),
  );
  if (!found) throw new HTTPException(404, { message: 'Nothing is stored for this repository.' });
  return found;
}

export function filterForm(action: string, fields: readonly Html[]): Html {
  return html`<form class="filters" role="search" action="${action}">${fields}<button>Show</button></form>`;
}

export function searchField(text: string, hint: string): Html {
  return html`<div>
    <label for="q">Search</label><input id="q" name="q" type="search" value="${text}" placeholder="${hint}" />
  </div>`;
}

export function repositoryField(all: readonly KnownRepository[], chosen: KnownRepository | undefined): Html {
  const choices = all.map((each) => [toScope(each), qualifyName(each)] as const);
  return choiceField('Repository', 'repository', [['', 'All'], ...choices], chosen && toScope(chosen));
}

export function periodField({ name, days }: Period): Html {
  const choices = PERIODS.map((count) => [String(count), `${count} days`] as const);
  return choiceField('Period', 'days', days.length === 1 ? [[name, name], ...choices] : choices, name);
}

export function choiceField(
  label: string,
  name: string,
  choices: readonly (readonly [value: string, text: string])[],
  chosen = '',
): Html {
  const options = choices.map(
    ([value, text]) => html`<option value="${value}" ${value === chosen ? 'selected' : ''}>${text}</option>`,
  );
  return html`<div>
    <label for="${name}">${label}</label
    ><select id="${name}" name="${name}">
      ${options}
    </select>
  </div>`;
}
