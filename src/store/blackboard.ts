import { DEFAULT_CONFIG } from '../config/repository.js';
import type { Journal } from '../domain/agent.js';
import type { Commits } from '../git/cache.js';
import type { Plan, TaskResult } from '../review/tasks.js';
import type { Assignment } from '../review/workspace.js';
import type { RepositorySpace } from './repository-space.js';
import { secondsFor } from './retention.js';

/** All that a worker needs to take up any job of a review. */
export interface Brief {
  commits: Commits;
  assignment: Assignment;
  plan: Plan;
  deadline: number;
  /** Stored verdicts are not used. */
  full: boolean;
}

const BRIEF = 'brief';
const RESULT = 'result:';
const JOURNAL = 'journal:';

/** Where the jobs of one review meet. The first write of anything stands, so a job can be run twice. */
export class Blackboard implements Journal {
  private readonly key: string;

  constructor(
    private readonly space: RepositorySpace,
    name: string,
  ) {
    this.key = space.key(`board:${name}`);
  }

  async brief(): Promise<Brief | undefined> {
    const json = await this.space.redis.hget(this.key, BRIEF);
    if (!json) return undefined;
    const brief = JSON.parse(json) as Brief;
    // A review that an earlier release planned lacks the settings that have been added since.
    brief.assignment.config = { ...DEFAULT_CONFIG, ...brief.assignment.config };
    return brief;
  }

  pinBrief(brief: Brief): Promise<void> {
    return this.pin(BRIEF, JSON.stringify(brief));
  }

  async hasResult(taskId: string): Promise<boolean> {
    return (await this.space.redis.hexists(this.key, RESULT + taskId)) === 1;
  }

  pinResult(result: TaskResult): Promise<void> {
    return this.pin(RESULT + result.taskId, JSON.stringify(result));
  }

  /** Those that have been written. */
  async results({ tasks }: Plan): Promise<TaskResult[]> {
    if (tasks.length === 0) return [];
    const stored = await this.space.redis.hmget(this.key, ...tasks.map(({ id }) => RESULT + id));
    return stored.flatMap((json) => (json ? [JSON.parse(json) as TaskResult] : []));
  }

  async recall(key: string): Promise<string | undefined> {
    return (await this.space.redis.hget(this.key, JOURNAL + key)) ?? undefined;
  }

  keep(key: string, entry: string): Promise<void> {
    return this.pin(JOURNAL + key, entry);
  }

  async wipe(): Promise<void> {
    await this.space.redis.unlink(this.key);
  }

  private async pin(field: string, value: string): Promise<void> {
    await this.space.write([
      ['HSETNX', this.key, field, value],
      ['EXPIRE', this.key, secondsFor('blackboard')],
    ]);
  }
}
