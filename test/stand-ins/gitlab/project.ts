import { History } from '../github/history.js';
import type { Files, TestRepository } from '../repository.js';
import { type MergeRequestOptions, StandInMergeRequest } from './merge-request.js';
import type { Pipeline } from './pipeline.js';
import { BOT, type Site } from './site.js';

export const ROLES = { guest: 10, reporter: 20, developer: 30, maintainer: 40 } as const;

/** A project whose default branch is `main`. What is committed to `work` is on the server at once. */
export class StandInProject {
  readonly history: History;
  readonly mergeRequests: StandInMergeRequest[] = [];
  readonly pipelines: Pipeline[] = [];
  /** The first has the number 1. */
  readonly issues: { title: string; description: string; confidential: boolean }[] = [];
  readonly members = new Map<string, keyof typeof ROLES>([
    ['maintainer', 'maintainer'],
    ['author', 'developer'],
    ['reporter', 'reporter'],
    [BOT, 'developer'],
  ]);
  isPublic = false;

  constructor(
    readonly site: Site,
    /** Setting it renames the project. */
    public path: string,
    readonly work: TestRepository,
    readonly id = site.newId(),
  ) {
    this.history = new History(work);
  }

  get url(): string {
    return `${this.site.webUrl}/${this.path}`;
  }

  getAccessLevel(username: string): number {
    const role = this.members.get(username);
    return role ? ROLES[role] : 0;
  }

  addPipeline(sha: string, ref: string): Pipeline {
    const pipeline = { id: this.site.newId(), project_id: this.id, sha, ref, statuses: [] };
    this.pipelines.push(pipeline);
    return pipeline;
  }

  /** A private fork, whose one member is its owner. It shares this project's commits. */
  fork(owner: string): StandInProject {
    const fork = new StandInProject(this.site, `${owner}/fork-${this.site.newId()}`, this.work);
    fork.members.clear();
    fork.members.set(owner, 'maintainer');
    this.site.projects.push(fork);
    return fork;
  }

  commitToDefault(files: Files): Promise<string> {
    return this.work.commit(files);
  }

  async openMergeRequest(options: MergeRequestOptions): Promise<StandInMergeRequest> {
    const request = new StandInMergeRequest(this, this.mergeRequests.length + 1, options);
    this.mergeRequests.push(request);
    await request.push(options.files);
    return request;
  }
}
