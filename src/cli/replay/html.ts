import { readFileSync } from 'node:fs';
import { html, raw } from 'hono/html';
import type { Html } from '../../dashboard/layout.js';
import type { Finding } from '../../domain/finding.js';
import { plural } from '../../domain/text.js';
import { whereIs } from '../../eval/judge.js';
import { visible } from '../../render/markdown.js';
import { shorten } from '../../replay/history.js';
import type { Replay, ReplayedChange } from '../../replay/result.js';
import { describeOutcome, describeSummary, listCaveats, listGaps } from './phrases.js';

const COLOURS = { found: 'complete', missed: 'critical', 'not reviewed': 'info' };

/** One page that loads nothing and runs nothing. Whatever is put into a template is escaped. */
export async function renderPage(replay: Replay): Promise<string> {
  const style = readFileSync(new URL('../../../assets/dashboard.css', import.meta.url), 'utf8');
  const [answer, ...rest] = describeSummary(replay.summary);
  const gaps = listGaps(replay);
  const fixed = replay.changes.filter(({ later_fixes }) => later_fixes.length > 0);
  const others = replay.changes.filter(({ later_fixes }) => later_fixes.length === 0);
  const commented = others.filter(({ findings }) => findings.length > 0);
  const quiet = others.filter(({ findings, status }) => findings.length === 0 && status === 'complete');
  const page = await html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>Replay · diffjury</title>
        ${raw(`<style>${style}</style>`)}
      </head>
      <body>
        <main>
          <p class="info">diffjury replay</p>
          <h1>${answer}</h1>
          <p>${rest.join(' ')}</p>
          ${section(
            'Not looked at in full',
            gaps.map((gap) => html`<p class="card notice">${gap}</p>`),
          )}
          ${section('Changes that later needed a fix', fixed.map(changeCard))}
          ${section('Comments on changes with no later fix', commented.map(changeCard))}
          ${section('Changes with no comment and no later fix', quiet.length > 0 ? [foldedList(quiet)] : [])}
        </main>
      </body>
    </html>`;
  return `${page.toString().replace(/[^\t\r\n]+/g, visible)}\n`;
}

function section(heading: string, parts: readonly Html[]): Html | string {
  return parts.length > 0
    ? html`<h2>${heading}</h2>
        ${parts}`
    : '';
}

function changeCard(change: ReplayedChange): Html {
  const { commit, title, later_fixes, findings } = change;
  const outcome = describeOutcome(change);
  const hits = later_fixes.flatMap(({ found_by }) => found_by);
  return html`<article class="card">
    <h3>
      ${later_fixes.length > 0 && html`<span class="badge ${COLOURS[outcome]}">${outcome}</span>`}
      <code>${shorten(commit)}</code> ${title}
    </h3>
    ${later_fixes.map(
      (fix) =>
        html`<p>
          Fixed by <code>${shorten(fix.commit)}</code> ${fix.title}<br />
          <code class="info">${fix.places.map(whereIs).join(', ')}</code>
        </p>`,
    )}
    ${findings.map((finding) => findingDetails(finding, hits.includes(finding.id)))}
    ${later_fixes.length > 0 && listCaveats(change).map((caveat) => html`<p class="info">${caveat}</p>`)}
  </article>`;
}

function findingDetails(finding: Finding, isHit: boolean): Html {
  const { severity, category, title, description, quote, suggestion } = finding;
  return html`<details class="finding" ${isHit && 'open'}>
    <summary>
      <span class="badge ${severity}">${severity}</span> <code>${whereIs(finding)}</code> ${title ?? category}
      ${isHit && html`<strong>(on the lines that were fixed)</strong>`}
    </summary>
    <p>${description}</p>
    ${quote && html`<pre>${quote}</pre>`} ${suggestion && html`<p><strong>Fix:</strong> ${suggestion}</p>`}
  </details>`;
}

function foldedList(changes: readonly ReplayedChange[]): Html {
  return html`<details>
    <summary>${plural(changes.length, 'change')}</summary>
    <ul>
      ${changes.map(({ commit, title }) => html`<li><code>${shorten(commit)}</code> ${title}</li>`)}
    </ul>
  </details>`;
}
