import { randomUUID } from 'node:crypto';
import type { Note, StandInMergeRequest } from './merge-request.js';

export interface GitLabEvent {
  /** The same when it is sent again. */
  id: string;
  name: 'Merge Request Hook' | 'Note Hook';
  payload: Record<string, unknown>;
}

export type Action = 'open' | 'update' | 'close' | 'reopen' | 'merge';

/** A GitLab names itself by its `external_url`, which need not be the address that reaches it. */
const EXTERNAL_URL = 'https://gitlab.invalid';

export function buildRequestEvent(request: StandInMergeRequest, action: Action, by: string): GitLabEvent {
  const object_attributes = { ...describeRequest(request), action };
  const payload = { ...buildEnvelope(request, 'merge_request', by), object_attributes };
  return { id: randomUUID(), name: 'Merge Request Hook', payload };
}

export function buildNoteEvent(request: StandInMergeRequest, note: Note): GitLabEvent {
  const { id, body, threadId, author, system } = note;
  const payload = {
    ...buildEnvelope(request, 'note', author),
    object_attributes: {
      id,
      note: body,
      discussion_id: threadId,
      noteable_type: 'MergeRequest',
      system,
      action: 'create',
    },
    merge_request: describeRequest(request),
  };
  return { id: randomUUID(), name: 'Note Hook', payload };
}

function buildEnvelope({ project }: StandInMergeRequest, kind: string, by: string): object {
  const web_url = `${EXTERNAL_URL}/${project.path}`;
  const names = { id: project.id, path_with_namespace: project.path, default_branch: 'main' };
  return {
    object_kind: kind,
    event_type: kind,
    user: project.site.user(by),
    project: { ...names, web_url, git_http_url: `${web_url}.git` },
  };
}

function describeRequest({ iid, state, head, project, source }: StandInMergeRequest): object {
  const projects = { source_project_id: source.id, target_project_id: project.id };
  return { id: project.id * 1000 + iid, iid, state, ...projects, last_commit: { id: head } };
}
