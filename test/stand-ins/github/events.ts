import { randomUUID } from 'node:crypto';
import type { StandInIssue } from './issue.js';
import {
  checkRunJson,
  installationJson,
  issueCommentJson,
  issueJson,
  pullJson,
  repositoryJson,
  repositorySummaryJson,
  reviewCommentJson,
} from './payloads.js';
import type { StandInPull } from './pull.js';
import type { CheckRun, IssueComment, ReviewComment, WebhookEvent } from './records.js';
import type { StandInRepository } from './repository.js';
import type { Site } from './site.js';

export function pullEvent(pull: StandInPull, action: string, extra: object): WebhookEvent {
  const { previousBase: former } = pull;
  const byAction: Record<string, object> = {
    synchronize: { before: pull.previousHead, after: pull.head },
    edited: { changes: former ? { base: { ref: { from: former.ref }, sha: { from: former.sha } } } : {} },
    labeled: { label: { name: pull.labels.at(-1) ?? '' } },
  };
  const fields = { action, number: pull.number, pull_request: pullJson(pull), ...byAction[action], ...extra };
  return eventIn(pull.repository, 'pull_request', pull.user.login, fields);
}

export function commentEvent(issue: StandInIssue, comment: IssueComment, action: string): WebhookEvent {
  const { repository } = issue;
  const pull = repository.pulls.find((each) => each === issue);
  if (pull && isReviewComment(comment)) {
    const fields = { action, pull_request: pullJson(pull), comment: reviewCommentJson(pull, comment) };
    return eventIn(repository, 'pull_request_review_comment', comment.user.login, fields);
  }
  const fields = { action, issue: issueJson(issue), comment: issueCommentJson(issue, comment) };
  return eventIn(repository, 'issue_comment', comment.user.login, fields);
}

export function threadEvent(pull: StandInPull, first: ReviewComment, sender: string): WebhookEvent {
  return eventIn(pull.repository, 'pull_request_review_thread', sender, {
    action: first.resolved ? 'resolved' : 'unresolved',
    pull_request: pullJson(pull),
    thread: { node_id: `PRRT_${first.id}`, comments: [reviewCommentJson(pull, first)] },
  });
}

export function reviewEvent(pull: StandInPull, login: string, body: string | null): WebhookEvent {
  const { site } = pull.repository;
  const review = { ...site.newIdentity('PRR'), user: site.user(login), body, state: 'commented' };
  return eventIn(pull.repository, 'pull_request_review', login, {
    action: 'submitted',
    pull_request: pullJson(pull),
    review: { ...review, submitted_at: new Date().toISOString() },
  });
}

export function rerunEvent({ repository }: StandInPull, run: CheckRun, sender: string): WebhookEvent {
  return eventIn(repository, 'check_run', sender, {
    action: 'rerequested',
    check_run: checkRunJson(repository, run),
  });
}

export function mergeGroupEvent(repository: StandInRepository, group: object): WebhookEvent {
  return eventIn(repository, 'merge_group', 'maintainer', { action: 'checks_requested', merge_group: group });
}

export function repositoryEvent(repository: StandInRepository, action: string): WebhookEvent {
  const { name, owner } = repository.formerNames.at(-1) ?? repository;
  const byAction: Record<string, object> = {
    renamed: { repository: { name: { from: name } } },
    transferred: { owner: { from: { organization: repository.site.organization(owner) } } },
  };
  return eventIn(repository, 'repository', 'maintainer', { action, changes: byAction[action] });
}

export function removedEvent(repository: StandInRepository): WebhookEvent {
  const { site, installationId } = repository;
  return snapshot('installation_repositories', {
    action: 'removed',
    installation: installationJson(site, installationId),
    repository_selection: 'selected',
    repositories_added: [],
    repositories_removed: [repositorySummaryJson(repository)],
    sender: site.user('maintainer'),
  });
}

export function installationEvent(site: Site, action: string, id: number): WebhookEvent {
  return snapshot('installation', {
    action,
    installation: installationJson(site, id),
    repositories: site.repositories
      .filter(({ installationId }) => installationId === id)
      .map(repositorySummaryJson),
    sender: site.user('maintainer'),
  });
}

function isReviewComment(comment: IssueComment): comment is ReviewComment {
  return 'path' in comment;
}

function eventIn(repository: StandInRepository, name: string, sender: string, fields: object): WebhookEvent {
  const { site, installationId } = repository;
  return snapshot(name, {
    repository: repositoryJson(repository),
    organization: site.organization(repository.owner),
    installation: { id: installationId, node_id: `MDIz${installationId}` },
    sender: site.user(sender),
    ...fields,
  });
}

/** A copy, so that an event delivered late still tells of the moment it was made. */
function snapshot(name: string, payload: object): WebhookEvent {
  return { id: randomUUID(), name, payload: JSON.parse(JSON.stringify(payload)) as Record<string, unknown> };
}
