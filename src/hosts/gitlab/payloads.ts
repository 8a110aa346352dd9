import { z } from 'zod';
import { digest } from '../../domain/digest.js';
import type { RepositoryFacts } from '../../domain/repository.js';
import { diffRefsSchema } from './position.js';

/** The least role that may push, resolve a thread or set a commit status. */
export const DEVELOPER = 30;
export const MAINTAINER = 40;
export const OWNER = 50;

export const identified = z.object({ id: z.number() });
export const userSchema = identified.extend({ username: z.string() });

/** As the API and webhooks both give it. */
export const projectSchema = identified.extend({
  // It becomes part of an address that is sent the token, so no part may lead out of GITLAB_URL.
  path_with_namespace: z.string().regex(/^(?!.*(?:^|\/)\.+(?:\/|$))[\w.+-]+(?:\/[\w.+-]+)+$/),
  // Null in an empty project, and left out for a token that may not read the code.
  default_branch: z.string().nullish(),
});

/** Its addresses are made from the configured one, since GitLab's own idea of them may be out of our reach. */
export function toFacts(serverUrl: string, project: z.output<typeof projectSchema>): RepositoryFacts {
  const webUrl = `${serverUrl}/${project.path_with_namespace}`;
  return {
    id: project.id,
    fullName: project.path_with_namespace,
    defaultBranch: project.default_branch ?? 'HEAD',
    webUrl,
    cloneUrl: `${webUrl}.git`,
    pullsUrl: `${webUrl}/-/merge_requests/`,
  };
}

/** What a list of merge requests says of each. */
export const listedRequestSchema = z.object({
  iid: z.number(),
  state: z.string(),
  draft: z.boolean().default(false),
  labels: z.array(z.string()).default([]),
  // Null while the source branch has no commit that GitLab knows.
  sha: z.string().nullable(),
  target_branch: z.string(),
  updated_at: z.string(),
  user_notes_count: z.number(),
});

export const pipelineSchema = identified.extend({ project_id: z.number(), sha: z.string(), ref: z.string() });

export const mergeRequestSchema = listedRequestSchema.extend({
  title: z.string(),
  description: z.string().nullish(),
  author: userSchema.nullable(),
  // Null once the fork is deleted.
  source_project_id: z.number().nullable(),
  source_branch: z.string(),
  // GitLab works these out a little after a push.
  diff_refs: diffRefsSchema.optional().catch(undefined),
  head_pipeline: pipelineSchema.nullish(),
});

export type MergeRequest = z.output<typeof mergeRequestSchema>;

/** It is `locked` for a moment while it is being merged, and is `opened` again if that fails. */
export function isOpen({ state }: z.output<typeof listedRequestSchema>): boolean {
  return state === 'opened';
}

/** `updated_at` is not enough: a note moves it at most once a minute. */
export function computeRevision(request: z.output<typeof listedRequestSchema>): string {
  const { updated_at, user_notes_count, sha, state, draft, target_branch, labels } = request;
  return digest([updated_at, user_notes_count, sha, state, draft, target_branch, labels.toSorted()], 12);
}
