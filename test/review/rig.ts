import { afterAll, beforeAll } from '@jest/globals';
import { pino } from 'pino';
import { secretScanner } from '../../src/analysis/secrets/analyzer.js';
import { readEngineSettings } from '../../src/config/engine-settings.js';
import { operatorConfigSchema } from '../../src/config/operator.js';
import { repositoryConfigSchema } from '../../src/config/repository.js';
import { Variables } from '../../src/config/variables.js';
import type { Intent } from '../../src/domain/change.js';
import type { Review } from '../../src/domain/report.js';
import type { Environment } from '../../src/git/git.js';
import { type LocalChange, type LocalRange, openLocalChange } from '../../src/git/local.js';
import { createEngine } from '../../src/review/create-engine.js';
import type { Engine } from '../../src/review/engine.js';
import { reviewInProcess } from '../../src/review/in-process.js';
import { localAssignment } from '../../src/review/local.js';
import { type ModelCall, ModelStandIn, type Script } from '../stand-ins/model/index.js';
import { type Files, isolatedGitEnv, TestRepository } from '../stand-ins/repository.js';
import { byRole } from './orders.js';

export const APIS = ['chat', 'responses'] as const;

/** A repository's settings under which a part takes one call, and a review that finds nothing takes no other. */
export const ONE_REVIEWER = {
  overview: false,
  reviewers: { security: false, performance: false, test: false, style: false },
};

export interface Setting {
  script?: Script;
  api?: ModelCall['api'];
  env?: Environment;
  operator?: object;
  /** In place of the repository's own file. */
  config?: object;
  intent?: Partial<Intent>;
  /** An engine that has been used before, in place of a new one. */
  engine?: Engine;
}

export interface Outcome extends Review {
  calls: ModelCall[];
  /** All the text that reached the model. */
  sent: string;
}

/** Real repositories, a real engine and a model stand-in, all of which end with the test file. */
export class Rig {
  model!: ModelStandIn;
  private readonly endings: (() => Promise<void>)[] = [];

  constructor() {
    beforeAll(async () => {
      this.model = await ModelStandIn.start();
    });
    afterAll(() => Promise.all([this.model.stop(), ...this.endings.map((end) => end())]));
  }

  /** `files` on `main`, and a branch that has yet to differ from it. */
  async repository(files: Files): Promise<TestRepository> {
    const repository = await TestRepository.create(files);
    this.endings.push(() => repository.remove());
    await repository.git('switch', '--quiet', '--create', 'feature');
    return repository;
  }

  async open({ dir }: TestRepository, range: Partial<LocalRange> = { head: 'HEAD' }): Promise<LocalChange> {
    const change = await openLocalChange({ repo: dir, base: 'main', ...range }, isolatedGitEnv());
    this.endings.push(() => change.close());
    return change;
  }

  async change(before: Files, after: Files): Promise<LocalChange> {
    const repository = await this.repository(before);
    await repository.commit(after);
    return this.open(repository);
  }

  /** Of the analyzers it has the secret scanner alone. */
  async engine({ api = 'chat', env, operator = {} }: Setting = {}): Promise<Engine> {
    const variables = {
      OPENAI_BASE_URL: this.model.url,
      DIFFJURY_MODEL: 'scripted',
      DIFFJURY_MODEL_API: api,
    };
    const { endpoint } = readEngineSettings(new Variables({ ...variables, ...env }), true);
    const settings = { endpoint, operator: operatorConfigSchema.parse(operator) };
    const engine = await createEngine(settings, {}, pino({ level: 'silent' }));
    this.endings.push(() => engine.close());
    return { ...engine, analyzers: [secretScanner] };
  }

  async review(change: LocalChange, setting: Setting = {}): Promise<Outcome> {
    this.model.script = setting.script ?? byRole({});
    const calls: ModelCall[] = (this.model.calls = []);
    const engine = setting.engine ?? (await this.engine(setting));
    const assignment = {
      ...(await localAssignment(change, engine)),
      ...(setting.config && { config: repositoryConfigSchema.parse(setting.config) }),
      intent: { ...change.intent, ...setting.intent },
    };
    const { review } = await reviewInProcess(change.comparison, assignment, engine);
    return { ...review, calls, sent: calls.map(({ text }) => text).join('\n') };
  }
}

/** What became of each file: `reviewed`, or the reason why not. */
export function fates({ files }: Review): Record<string, string> {
  return Object.fromEntries(files.map(({ path, status, reason }) => [path, reason ?? status]));
}
