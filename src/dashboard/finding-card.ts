import { html } from 'hono/html';
import type { Finding } from '../domain/finding.js';
import { describeKind, describeLines } from '../render/phrases.js';
import type { Html } from './layout.js';

export function findingCard(finding: Finding, state: string): Html {
  const { severity, title, file_path, quote, description, suggestion, sources, confidence, id } = finding;
  return html`<article class="card finding">
    <h3><span class="badge ${severity}">${severity}</span> ${title ?? describeKind(finding)}</h3>
    <p class="soft">
      <code>${file_path}:${describeLines(finding)}</code> · ${describeKind(finding)} · by
      ${sources.join(', ')} · confidence ${confidence.toFixed(2)} · <code>${id}</code>
    </p>
    ${quote ? html`<pre>${quote}</pre>` : ''}
    <p>${withCode(description)}</p>
    ${suggestion ? html`<p><strong>Fix:</strong> ${withCode(suggestion)}</p>` : ''}
    ${state ? html`<p class="standing">${state}</p>` : ''}
  </article>`;
}

/** Backticks are the only markup that a finding's words keep. */
export function withCode(text: string): Html {
  return html`${text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? html`<code>${part}</code>` : part))}`;
}
