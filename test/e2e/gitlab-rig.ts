import { afterEach, expect } from '@jest/globals';
import type { Note, StandInMergeRequest } from '../stand-ins/gitlab/index.js';
import type { MergeRequestOptions } from '../stand-ins/gitlab/merge-request.js';
import type { Files } from '../stand-ins/repository.js';
import type { DeploymentOptions } from '../support/deployment.js';
import { GATED, QUICK_POLLS, type Rig, useDeployment } from './rig.js';

export interface GitLabRig {
  readonly app: Rig['app'];
  /** Opens a merge request in a new project that has a gate. No webhook is sent. */
  open(options: MergeRequestOptions, base?: Files): Promise<StandInMergeRequest>;
  /** The same, and waits for its review. */
  review(options: MergeRequestOptions, base?: Files): Promise<StandInMergeRequest>;
  /** Writes a note, in a thread if one is given, and waits for what follows. */
  say(request: StandInMergeRequest, username: string, body: string, thread?: Note): Promise<Note>;
}

/** One deployment for a file's tests, in which nothing may ever run as a quick action. */
export function useGitLab(options: DeploymentOptions): GitLabRig {
  const base = useDeployment({ ...options, settings: { ...QUICK_POLLS, ...options.settings } });
  let projects = 0;
  const rig: GitLabRig = {
    get app() {
      return base.app;
    },
    async open(request, files = {}) {
      const project = await base.app.gitlab.createProject(`acme/team/shop-${++projects}`, {
        ...GATED,
        ...files,
      });
      return project.openMergeRequest(request);
    },
    async review(request, files) {
      const opened = await rig.open(request, files);
      await base.app.send(opened.event('open'));
      return opened;
    },
    async say(request, username, body, thread) {
      const note = thread ? request.reply(thread, username, body) : request.comment(username, body);
      await base.app.send(request.noteEvent(note));
      return note;
    },
  };
  afterEach(() => {
    const { violations, projects: all } = base.app.gitlab;
    const quickActions = all.flatMap(({ mergeRequests }) =>
      mergeRequests.flatMap((each) => each.quickActions),
    );
    expect([...violations.splice(0), ...quickActions]).toEqual([]);
  });
  return rig;
}

export function findMarked({ notes }: StandInMergeRequest, kind: 'summary' | 'findings' | 'reply'): Note[] {
  return notes.filter(({ body }) => body.includes(`diffjury:v1 ${kind}`));
}

export function readStatus(request: StandInMergeRequest): string | undefined {
  return request.statuses().at(-1)?.status;
}
