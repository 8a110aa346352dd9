import { createHash } from 'node:crypto';
import { html, raw } from 'hono/html';

export type Html = ReturnType<typeof html>;

const STYLE = `
:root { color-scheme: light dark; --page: #f6f8fa; --card: #fff; --text: #1f2328; --soft: #59636e;
  --line: #c4ccd4; --accent: #0b5cd5; --on-accent: #fff; --bad: #c21c2c; }
@media (prefers-color-scheme: dark) {
  :root { --page: #0d1117; --card: #161b22; --text: #e6edf3; --soft: #9da7b3;
    --line: #3d444d; --accent: #6cb0ff; --on-accent: #0d1117; --bad: #ff8b84; }
}
* { box-sizing: border-box; }
body { margin: 0; padding: 1rem; background: var(--page); color: var(--text); font: 1rem/1.5 system-ui, sans-serif; }
main { max-width: 38rem; margin: 4vh auto; padding: clamp(1rem, 5vw, 2rem); background: var(--card);
  border: 1px solid var(--line); border-radius: 0.75rem; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 1.5rem; line-height: 1.25; }
a { color: var(--accent); }
label { display: block; margin-top: 1.25rem; font-weight: 600; }
label.choice { margin-top: 0.5rem; font-size: 0.875rem; font-weight: 400; }
input[type=text] { width: 100%; margin-top: 0.25rem; padding: 0.5rem 0.75rem; background: var(--page); color: inherit;
  font: inherit; border: 1px solid var(--line); border-radius: 0.375rem; }
input[aria-invalid=true] { border-color: var(--bad); }
small { display: block; margin-top: 0.25rem; color: var(--soft); font-size: 0.875rem; }
.problem { color: var(--bad); }
button, a.button { display: inline-block; margin: 1.25rem 1rem 0 0; padding: 0.6rem 1.1rem; background: var(--accent);
  color: var(--on-accent); font: inherit; font-weight: 600; text-decoration: none; border: 0; border-radius: 0.375rem;
  cursor: pointer; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
`;

const SUBMIT = 'document.forms[0].submit()';

/** Sends the page's form without a click. */
export const autoSubmit = (): Html => raw(`<script>${SUBMIT}</script>`);

/** No `form-action`: browsers apply it to redirects too, and GitHub's sign-in may lead to any host. */
export const CONTENT_POLICY = `default-src 'none'; style-src ${hashSource(STYLE)}; script-src ${hashSource(SUBMIT)}; base-uri 'none'; frame-ancestors 'none'`;

export function layout(title: string, body: Html): Html {
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title}</title>
        ${raw(`<style>${STYLE}</style>`)}
      </head>
      <body>
        <main>
          <h1>${title}</h1>
          ${body}
        </main>
      </body>
    </html>`;
}

function hashSource(source: string): string {
  return `'sha256-${createHash('sha256').update(source).digest('base64')}'`;
}
