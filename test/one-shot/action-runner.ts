import { readFileSync } from 'node:fs';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { summary } from '@actions/core';
import { jest } from '@jest/globals';
import { parse } from 'yaml';
import { runAction } from '../../src/action/run.js';
import type { Context } from '../../src/cli/context.js';
import type { Report } from '../../src/domain/report.js';
import type { GitHubStandIn, StandInPull, WebhookEvent } from '../stand-ins/github/index.js';
import { type Finished, ROOT, runHere, runScript, type Variables } from './shell.js';

export const ACTION = parse(readFileSync(join(ROOT, 'action.yml'), 'utf8')) as {
  inputs: Record<string, { default?: string }>;
  outputs: Record<string, { value: string }>;
  runs: { steps: { id?: string; run: string; env?: Record<string, string> }[] };
};

export interface Step {
  /** The step's `with`. */
  inputs?: Record<string, string>;
  env?: Variables;
  /** Default: a push to the pull request. */
  event?: Pick<WebhookEvent, 'name' | 'payload'>;
  readOnly?: boolean;
  /** Calls what the entry point calls, instead of starting it. Only one such step can run at a time. */
  inProcess?: boolean;
}

export interface StepResult extends Finished {
  /** The lines of the log that are annotations. */
  annotations: string[];
  /** As `action.yml` hands them to the workflow. */
  outputs: Record<string, string>;
  summary: string;
  report: Report | undefined;
}

/** The inputs that point the Action at a model stand-in. */
export function modelInputs(url: string): Record<string, string> {
  return { 'openai-api-key': 'key', 'openai-base-url': url, model: 'scripted' };
}

/** `@actions/core` uses the process's own variables and output, and remembers the summary's path. */
async function runAsProcess(context: Context): Promise<number> {
  Object.assign(summary.emptyBuffer(), { _filePath: undefined });
  const env = jest.replaceProperty(process, 'env', { ...context.env });
  const write = jest.spyOn(process.stdout, 'write').mockImplementation((text) => {
    context.stdout.write(String(text));
    return true;
  });
  try {
    return await runAction(context);
  } finally {
    write.mockRestore();
    env.restore();
  }
}

/** Runs the review step of `action.yml` as a runner would, in an empty workspace. The build is taken as done. */
export async function runActionOn(
  github: GitHubStandIn,
  pull: StandInPull,
  step: Step = {},
): Promise<StepResult> {
  const { event = pull.event('synchronize'), readOnly, inputs = {} } = step;
  const folder = await mkdtemp(join(tmpdir(), 'diffjury-runner-'));
  const files = {
    GITHUB_EVENT_PATH: join(folder, 'event.json'),
    GITHUB_OUTPUT: join(folder, 'output'),
    GITHUB_STEP_SUMMARY: join(folder, 'summary'),
  };
  const values: Record<string, string> = {
    'github.token': github.createToken(pull.repository, { readOnly }),
  };
  const expand = (text = ''): string =>
    text.replace(/\$\{\{ (\S+) \}\}/g, (_, name: string) => values[name] ?? '');
  for (const [name, input] of Object.entries(ACTION.inputs))
    values[`inputs.${name}`] = inputs[name] ?? expand(input.default);
  const { run = '', env = {} } = ACTION.runs.steps.find(({ id }) => id === 'review') ?? {};
  const variables = {
    ...files,
    GITHUB_ACTION_PATH: ROOT,
    GITHUB_API_URL: github.apiUrl,
    GITHUB_EVENT_NAME: event.name,
    GITHUB_RUN_ATTEMPT: '1',
    RUNNER_TEMP: folder,
    ...step.env,
    ...Object.fromEntries(Object.entries(env).map(([name, value]) => [name, expand(value)])),
  };

  try {
    await writeFile(files.GITHUB_EVENT_PATH, JSON.stringify(event.payload));
    await Promise.all([writeFile(files.GITHUB_OUTPUT, ''), writeFile(files.GITHUB_STEP_SUMMARY, '')]);
    const finished = await (step.inProcess
      ? runHere(runAsProcess, variables)
      : runScript(run, await mkdtemp(join(folder, 'workspace-')), variables));
    for (const [, name, , value = ''] of (await readFile(files.GITHUB_OUTPUT, 'utf8')).matchAll(
      /^(.+?)<<(.+)\n([^]*?)\n\2$/gm,
    ))
      values[`steps.review.outputs.${name}`] = value;
    const outputs = Object.fromEntries(
      Object.entries(ACTION.outputs).map(([name, { value }]) => [name, expand(value)]),
    );
    const reportFile = outputs['report-file'];
    return {
      ...finished,
      annotations: finished.stdout.split('\n').filter((line) => line.trimStart().startsWith('::')),
      outputs,
      summary: await readFile(files.GITHUB_STEP_SUMMARY, 'utf8'),
      report: reportFile ? (JSON.parse(await readFile(reportFile, 'utf8')) as Report) : undefined,
    };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
