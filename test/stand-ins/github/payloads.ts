// The JSON that REST answers and webhooks share.
import type { StandInIssue } from './issue.js';
import type { StandInPull } from './pull.js';
import { REACTION_NAMES, type CheckRun, type IssueComment, type ReviewComment } from './records.js';
import type { StandInRepository } from './repository.js';
import type { Site } from './site.js';

const FORK_ID_OFFSET = 1_000_000;

export function installationJson(site: Site, id: number): object {
  const owner = site.repositories.find(({ installationId }) => installationId === id)?.owner ?? 'acme';
  return {
    id,
    app_id: site.appId,
    app_slug: site.appSlug,
    account: site.organization(owner),
    target_type: 'Organization',
    repository_selection: 'selected',
    permissions: site.permissions,
    suspended_at: null,
  };
}

export function repositorySummaryJson({ id, nodeId, name, fullName }: StandInRepository): object {
  return { id, node_id: nodeId, name, full_name: fullName, private: true };
}

export function repositoryJson(repository: StandInRepository): object {
  return {
    ...repositorySummaryJson(repository),
    owner: repository.site.organization(repository.owner),
    fork: false,
    archived: false,
    default_branch: repository.defaultBranch,
    url: apiUrl(repository),
    html_url: repository.htmlUrl,
    clone_url: repository.cloneUrl,
  };
}

export function issueJson(issue: StandInIssue): object {
  const { repository, number } = issue;
  const pull = repository.pulls.find((each) => each === issue);
  const htmlUrl = pageUrl(issue);
  return {
    ...conversationJson(issue),
    url: `${apiUrl(repository)}/issues/${number}`,
    comments: issue.issueComments.length,
    ...(pull && {
      draft: pull.draft,
      pull_request: { url: `${apiUrl(repository)}/pulls/${number}`, html_url: htmlUrl },
    }),
  };
}

export function pullJson(pull: StandInPull, head = pull.head): object {
  const { repository, user, base } = pull;
  const owner = repository.site.organization(repository.owner);
  const headOwner = pull.fork ? user : owner;
  const branch = `topic-${pull.number}`;
  return {
    ...conversationJson(pull),
    url: `${apiUrl(repository)}/pulls/${pull.number}`,
    draft: pull.draft,
    merged: pull.merged,
    merged_at: pull.merged ? pull.createdAt : null,
    head: {
      label: `${headOwner.login}:${branch}`,
      ref: branch,
      sha: head,
      user: headOwner,
      repo: headRepositoryJson(pull),
    },
    base: {
      label: `${owner.login}:${base}`,
      ref: base,
      sha: pull.baseSha,
      user: owner,
      repo: repositoryJson(repository),
    },
  };
}

export function issueCommentJson(issue: StandInIssue, comment: IssueComment): object {
  return {
    ...commentJson(comment),
    html_url: `${pageUrl(issue)}#issuecomment-${comment.id}`,
    issue_url: `${apiUrl(issue.repository)}/issues/${issue.number}`,
    performed_via_github_app: issue.repository.site.appOf(comment.user),
  };
}

export function reviewCommentJson(pull: StandInPull, comment: ReviewComment): object {
  return {
    ...commentJson(comment),
    // REST does not tell whether a thread is resolved.
    resolved: undefined,
    resolvedBy: undefined,
    original_commit_id: comment.commit_id,
    original_line: comment.line,
    original_start_line: comment.start_line,
    subject_type: 'line',
    html_url: `${pageUrl(pull)}#discussion_r${comment.id}`,
    pull_request_url: `${apiUrl(pull.repository)}/pulls/${pull.number}`,
  };
}

export function checkRunJson(repository: StandInRepository, run: CheckRun): object {
  const { annotations, ...output } = run.output;
  // GitHub leaves out pull requests that come from forks.
  const pulls = repository.pulls.filter(
    (pull) => pull.head === run.head_sha && pull.state === 'open' && !pull.fork,
  );
  return {
    ...run,
    actions: undefined,
    output: { ...output, annotations_count: annotations.length },
    html_url: `${repository.htmlUrl}/runs/${run.id}`,
    pull_requests: pulls.map(({ id, number, head, base, baseSha }) => ({
      id,
      number,
      head: { ref: `topic-${number}`, sha: head },
      base: { ref: base, sha: baseSha },
    })),
  };
}

export function pageUrl(issue: StandInIssue): string {
  const kind = issue.repository.issues.includes(issue) ? 'issues' : 'pull';
  return `${issue.repository.htmlUrl}/${kind}/${issue.number}`;
}

function apiUrl({ site, fullName }: StandInRepository): string {
  return `${site.apiUrl}/repos/${fullName}`;
}

function conversationJson(issue: StandInIssue): object {
  const { id, nodeId, number, title, body, user, state, locked, createdAt } = issue;
  return {
    id,
    node_id: nodeId,
    number,
    title,
    body,
    user,
    state,
    locked,
    labels: issue.labels.map((name) => ({ name, color: 'ededed' })),
    html_url: pageUrl(issue),
    created_at: createdAt,
    updated_at: createdAt,
    closed_at: state === 'closed' ? createdAt : null,
  };
}

/** A fork is described but not served: its commits must be fetched from the base repository. */
function headRepositoryJson({ repository, fork, user }: StandInPull): object | null {
  if (fork === 'deleted') return null;
  if (!fork) return repositoryJson(repository);
  const fullName = `${user.login}/${repository.name}`;
  const { webUrl, apiUrl: root } = repository.site;
  return {
    ...repositoryJson(repository),
    id: repository.id + FORK_ID_OFFSET,
    node_id: `${repository.nodeId}fork`,
    full_name: fullName,
    owner: user,
    fork: true,
    url: `${root}/repos/${fullName}`,
    html_url: `${webUrl}/${fullName}`,
    clone_url: `${webUrl}/${fullName}.git`,
  };
}

/** Comments carry the counts of their reactions, never who made them. */
function commentJson(comment: IssueComment): object {
  const count = (name: string): [string, number] => [
    name,
    comment.reactions.filter(({ content }) => content === name).length,
  ];
  const counts = Object.fromEntries(Object.keys(REACTION_NAMES).map(count));
  return { ...comment, reactions: { total_count: comment.reactions.length, ...counts } };
}
