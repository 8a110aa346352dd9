import { html } from 'hono/html';
import { PATHS } from './paths.js';

/** Markup. Whatever else is put into a template is escaped. */
export type Html = ReturnType<typeof html>;

const SECTIONS = {
  Overview: PATHS.overview,
  Reviews: PATHS.reviews,
  Repositories: PATHS.repositories,
  Feedback: PATHS.feedback,
  Learning: PATHS.learning,
  Audit: PATHS.audit,
  Queues: PATHS.queues,
};

export function page(section: keyof typeof SECTIONS, title: string, body: Html): Html {
  const links = Object.entries(SECTIONS).map(
    ([name, path]) =>
      html`<a href="${path}" aria-current="${name === section ? 'page' : 'false'}">${name}</a>`,
  );
  return document(
    title,
    html`<a class="skip" href="#main">Skip to the content</a>
      <header>
        <strong>diffjury</strong>
        <nav aria-label="Sections">${links}</nav>
        <form method="post" action="${PATHS.signOut}"><button class="quiet">Sign out</button></form>
      </header>
      <main id="main">
        <h1>${title}</h1>
        ${body}
      </main>`,
  );
}

/** For someone who may not be signed in. */
export function barePage(title: string, body: Html): Html {
  return document(
    title,
    html`<main class="narrow card">
      <h1>${title}</h1>
      ${body}
    </main>`,
  );
}

export function messagePage(title: string, message: string): Html {
  return barePage(
    title,
    html`<p>${message}</p>
      <p><a href="${PATHS.overview}">Back to the overview</a></p>`,
  );
}

function document(title: string, body: Html): Html {
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title} · diffjury</title>
        <link rel="stylesheet" href="${PATHS.style}" />
      </head>
      <body>
        ${body}
      </body>
    </html>`;
}
