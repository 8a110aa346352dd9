import { Hono } from 'hono';
import { html } from 'hono/html';
import { HTTPException } from 'hono/http-exception';
import type { Finding } from '../../domain/finding.js';
import { qualifyName } from '../../domain/repository.js';
import { getFindingState } from '../../domain/tracking.js';
import type { PullRecord } from '../../pull/record.js';
import {
  costText,
  coverageText,
  durationText,
  describeKind,
  describeLines,
  riskText,
  shortSha,
  STATE_NAMES,
} from '../../render/phrases.js';
import type { Service } from '../../service/context.js';
import type { ReviewDetails } from '../../store/history.js';
import { toScope } from '../../store/keys.js';
import type { KnownRepository } from '../../store/repositories.js';
import { RETENTION_DAYS } from '../../store/retention.js';
import { type Html, page } from '../layout.js';
import { pullLink, retryButton, statusBadge, table, timeText } from '../parts.js';
import { repositoryPath } from '../paths.js';
import { requireRepository } from '../request.js';
import { timeline } from '../timeline.js';
import { unpostedCard } from '../unposted.js';

export function reviewRoutes({ store }: Service): Hono {
  return new Hono().get(`${repositoryPath(':scope')}/pulls/:pull/reviews/:generation`, async (c) => {
    const repository = await requireRepository(store, c.req.param('scope'));
    const key = { scope: toScope(repository), pull: Number(c.req.param('pull')) };
    const review = await store.history(key.scope).details(key.pull, Number(c.req.param('generation')));
    if (!review) {
      const message = `There is no such review. Findings and traces are kept for ${RETENTION_DAYS.reviewDetails} days.`;
      throw new HTTPException(404, { message });
    }
    return c.html(
      page('Repositories', review.row.title, reviewBody(repository, review, await store.pulls.load(key))),
    );
  });
}

function reviewBody(
  repository: KnownRepository,
  review: ReviewDetails,
  record: PullRecord | undefined,
): Html {
  const { row, risk, files, overview, findings, notes = [], withheld, notices } = review;
  const facts = [
    timeText(row.at),
    durationText(row.ms),
    coverageText(files),
    costText(review.usage),
    ...(risk ? [riskText(risk)] : []),
  ];
  const stateText = ({ id }: Finding): string => {
    const tracked = record?.findings.find((each) => each.id === id);
    return record && tracked ? `Now: ${STATE_NAMES[getFindingState(tracked, record)].toLowerCase()}` : '';
  };
  const unread = files
    .filter(({ status }) => status !== 'reviewed')
    .map(({ path, status, reason = '' }) => [
      html`<code>${path}</code>`,
      status,
      html`<span class="text">${reason}</span>`,
    ]);
  const none = html`<p class="soft">None.</p>`;
  return html`<p>
      ${statusBadge(review.status)}
      <a href="${repositoryPath(toScope(repository))}">${qualifyName(repository)}</a>
      ${pullLink(repository, row.pull)} at <code>${shortSha(review.head)}</code>
    </p>
    <p class="soft">${facts.join(' · ')}</p>
    ${unpostedCard(record, row.generation)}
    ${notices.map((notice) => html`<p class="card notice">${notice}</p>`)}
    ${review.status === 'complete' ? '' : retryButton(repository, row.pull)}
    ${overview ? html`<p>${withCode(overview)}</p>` : ''}
    <h2>Findings</h2>
    ${findings.length > 0 ? findings.map((finding) => findingCard(finding, stateText(finding))) : none}
    <h2>Notes</h2>
    ${notes.length > 0 ? notes.map((note) => findingCard(note, '')) : none}
    <h2>Withheld</h2>
    ${withheld.length > 0 ? withheld.map((finding) => findingCard(finding, `Withheld: ${finding.reason}`)) : none}
    <h2>Files that were not reviewed</h2>
    ${table(['File', 'Status', 'Reason'], unread, 'None.')}
    <h2>Trace</h2>
    ${timeline(review.trace, row.at - row.ms, row.at)}`;
}

function findingCard(finding: Finding, state: string): Html {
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
function withCode(text: string): Html {
  return html`${text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? html`<code>${part}</code>` : part))}`;
}
