import { Hono } from 'hono';
import { html } from 'hono/html';
import { HTTPException } from 'hono/http-exception';
import type { Finding } from '../../domain/finding.js';
import { getFindingState } from '../../domain/tracking.js';
import { isRunning, type PullRecord } from '../../pull/record.js';
import { coverageText, durationText, riskText, shortSha, STATE_NAMES } from '../../render/phrases.js';
import type { Service } from '../../service/context.js';
import { canReviewAgain, requestReviewAfter } from '../../service/requests.js';
import type { ReviewDetails } from '../../store/history.js';
import { type ReviewKey, toScope } from '../../store/keys.js';
import type { KnownRepository } from '../../store/repositories.js';
import { RETENTION_DAYS } from '../../store/retention.js';
import { describeUsage } from '../cost.js';
import { findingCard, withCode } from '../finding-card.js';
import { type Html, page } from '../layout.js';
import { linkTo, notice, pullLink, retryButton, statusBadge, table, timeText } from '../parts.js';
import { PATHS, repositoryPath, reviewPath, withQuery } from '../paths.js';
import { readField, requireRepository } from '../request.js';
import { timeline } from '../timeline.js';
import { unpostedCard } from '../unposted.js';

export function reviewRoutes(service: Service): Hono {
  const { store } = service;
  return new Hono()
    .get(`${repositoryPath(':scope')}/pulls/:pull{[0-9]+}/reviews/:generation{[0-9]+}`, async (c) => {
      const repository = await requireRepository(store, c.req.param('scope'));
      const key = { scope: toScope(repository), pull: Number(c.req.param('pull')) };
      const generation = Number(c.req.param('generation'));
      const [review, record] = await Promise.all([
        store.history(key.scope).details(key.pull, generation),
        store.pulls.load(key),
      ]);
      const nextStep = renderNextStep(repository, { ...key, generation }, record);
      if (review)
        return c.html(page('Reviews', review.row.title, reviewBody(repository, review, record, nextStep)));
      const body = html`<p>
          This review has expired, or never finished. Findings and traces are kept for
          ${RETENTION_DAYS.reviewDetails} days. What was said is still on ${pullLink(repository, key.pull)}.
        </p>
        ${nextStep}`;
      return c.html(page('Reviews', 'No details of this review', body), 404);
    })
    .post(PATHS.retry, async (c) => {
      const scope = toScope(await requireRepository(store, await readField(c, 'scope')));
      const pull = Number(await readField(c, 'pull'));
      const record = await store.pulls.load({ scope, pull });
      if (!record?.run || record.closed)
        throw new HTTPException(404, { message: 'There is no such open pull request.' });
      const generation = Number(await readField(c, 'generation')) || record.run.generation;
      await requestReviewAfter(service, { scope, pull, generation });
      // That page no longer has a button, so the second half of a double click can press none.
      return c.redirect(reviewPath({ scope, pull, generation }), 303);
    });
}

/** What has become of the pull request since, or else the way to have it reviewed again. */
function renderNextStep(repository: KnownRepository, key: ReviewKey, record: PullRecord | undefined): Html {
  if (!record) return html``;
  if (record.closed) return html`<p class="soft">This pull request is closed.</p>`;
  const { pull, generation } = key;
  if (canReviewAgain(record, generation))
    return record.outcome?.status === 'complete' ? html`` : retryButton(repository, pull, generation);
  const all = withQuery(repositoryPath(key.scope), { q: `#${pull}` });
  const news =
    record.request || isRunning(record)
      ? `A new review of #${pull} is under way.`
      : `There has been a later commit or review on #${pull}.`;
  return notice(html`${news} ${linkTo(all, 'See all its reviews')}.`);
}

function reviewBody(
  repository: KnownRepository,
  review: ReviewDetails,
  record: PullRecord | undefined,
  nextStep: Html,
): Html {
  const { row, risk, files, overview, findings, notes = [], withheld, notices } = review;
  const facts = [
    timeText(row.at),
    durationText(row.ms),
    coverageText(files),
    describeUsage(row.usage, row.priced),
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
      ${statusBadge(review.status)} ${pullLink(repository, row.pull)} at
      <code>${shortSha(review.head)}</code> ·
      ${linkTo(repositoryPath(toScope(repository)), 'Reviews of this repository')}
    </p>
    <p class="soft">${facts.join(' · ')}</p>
    ${unpostedCard(record, row.generation)} ${notices.map((text) => html`<p class="card notice">${text}</p>`)}
    ${nextStep} ${overview ? html`<p>${withCode(overview)}</p>` : ''}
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
