import { html } from 'hono/html';
import type { PullRecord } from '../pull/record.js';
import type { Html } from './layout.js';

/** What shadow mode kept from the host. The check and the summary are those of the latest review. */
export function unpostedCard(record: PullRecord | undefined, generation: number): Html | '' {
  if (!record?.unposted) return '';
  const { conclusion, title, summary } = record.unposted;
  const isLatest = record.run?.generation === generation && conclusion !== undefined;
  const said = html`<p>The check would have ended in <strong>${conclusion}</strong>: ${title}</p>
    <details>
      <summary>The summary, as Markdown</summary>
      <pre>${summary}</pre>
    </details>`;
  return html`<section class="card" aria-label="Shadow mode">
    <p><strong>Shadow mode:</strong> nothing is posted on this pull request.</p>
    ${isLatest ? said : ''}
  </section>`;
}
