import { randomUUID } from 'node:crypto';
import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { answerFetch } from '../git-backend.js';
import { listen, type Listener } from '../listen.js';
import { type Files, TestRepository } from '../repository.js';
import { createApi } from './api.js';
import { StandInProject } from './project.js';
import { Site } from './site.js';
import type { GitLabEvent } from './webhooks.js';

export type { Note, StandInMergeRequest } from './merge-request.js';
export type { StandInProject } from './project.js';
export { BOT } from './site.js';
export type { GitLabEvent } from './webhooks.js';

export interface Fault {
  /** Matched against the method and the path, as in `POST /api/v4/projects/7/merge_requests/1/notes`. */
  request: RegExp;
  status: number;
  /** The request takes effect, and the answer is still the error. */
  afterApplying?: boolean;
  headers?: Record<string, string>;
}

const FETCH_PATH = /^\/(.+)\.git(\/info\/refs|\/git-upload-pack)$/;

/** A self-managed GitLab. It speaks REST and git, sends webhooks, and refuses a thread that is not on a row of the diff. */
export class GitLabStandIn extends Site {
  /** The method and the path of each request. */
  readonly requests: string[] = [];
  /** The service's. */
  readonly token = this.createAccountToken();
  readonly webhookSecret = randomUUID();
  webhookUrl = '';
  private readonly faults: Fault[] = [];

  private constructor(
    private readonly listener: Listener,
    private readonly root: string,
  ) {
    super(listener.origin + root);
  }

  /** `root` is the path under which it is installed, such as `/gitlab`. */
  static async start(root = ''): Promise<GitLabStandIn> {
    const app = new Hono();
    const gitlab = new GitLabStandIn(await listen((request) => app.fetch(request)), root);
    app.use(async (call, next) => {
      const line = `${call.req.method} ${call.req.path}`;
      gitlab.requests.push(line);
      const index = gitlab.faults.findIndex(({ request }) => request.test(line));
      const [fault] = index < 0 ? [] : gitlab.faults.splice(index, 1);
      if (!fault || fault.afterApplying) await next();
      if (fault) call.res = new Response('<h1>Error</h1>', fault);
    });
    app.route(`${root}/api/v4`, createApi(gitlab));
    app.all('*', ({ req }) => gitlab.serveGit(req.raw));
    app.onError((error, { req }) => {
      if (error instanceof HTTPException) return error.getResponse();
      gitlab.violations.push(`${req.method} ${req.path}: ${error.message}`);
      return Response.json({ error: error.message }, { status: 400 });
    });
    return gitlab;
  }

  /** `path` is in lower case. */
  async createProject(path: string, files: Files, id?: number): Promise<StandInProject> {
    const project = new StandInProject(this, path, await TestRepository.create(files), id);
    this.projects.push(project);
    return project;
  }

  async deleteProject(project: StandInProject): Promise<void> {
    this.projects.splice(this.projects.indexOf(project), 1);
    if (!this.projects.some(({ work }) => work === project.work)) await project.work.remove();
  }

  env(): Record<'GITLAB_URL' | 'GITLAB_TOKEN' | 'GITLAB_WEBHOOK_SECRET', string> {
    return { GITLAB_URL: this.webUrl, GITLAB_TOKEN: this.token, GITLAB_WEBHOOK_SECRET: this.webhookSecret };
  }

  /** Sends a webhook to `webhookUrl`, and gives the status of the answer. An empty secret is not sent. */
  async deliver({ id, name, payload }: GitLabEvent, secret: string = this.webhookSecret): Promise<number> {
    const headers = {
      'content-type': 'application/json',
      'idempotency-key': id,
      'x-gitlab-event': name,
      ...(secret && { 'x-gitlab-token': secret }),
    };
    const response = await fetch(this.webhookUrl, { method: 'POST', headers, body: JSON.stringify(payload) });
    await response.arrayBuffer();
    return response.status;
  }

  /** Fails the next request that matches. */
  fail(fault: Fault): void {
    this.faults.push(fault);
  }

  async stop(): Promise<void> {
    await this.listener.close();
    await Promise.all([...new Set(this.projects.map(({ work }) => work))].map((work) => work.remove()));
  }

  private async serveGit(request: Request): Promise<Response> {
    const [, path, service] = FETCH_PATH.exec(new URL(request.url).pathname.slice(this.root.length)) ?? [];
    if (!path) throw new Error('no such route');
    const basic = request.headers.get('authorization')?.replace('Basic ', '');
    const token = basic && Buffer.from(basic, 'base64').toString().split(':')[1];
    const project = this.findProject(path, this.authenticate(token, ['api', 'read_repository']));
    if (project) return answerFetch(project.history.gitDir, service, request);
    return new Response(null, { status: 401, headers: { 'www-authenticate': 'Basic realm="GitLab"' } });
  }
}
