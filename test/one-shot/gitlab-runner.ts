import { existsSync, readFileSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'yaml';
import type { StandInMergeRequest } from '../stand-ins/gitlab/index.js';
import { type Finished, ROOT, runScript, type Variables } from './shell.js';

const { diffjury: JOB } = parse(readFileSync(join(ROOT, 'examples/.gitlab-ci.yml'), 'utf8')) as {
  diffjury: { script: string[]; artifacts: { reports: { codequality: string } } };
};

export interface JobResult extends Finished {
  /** The Code Quality artifact. A `fingerprint` is a finding's id. */
  codeQuality: { fingerprint: string }[] | undefined;
}

/** Runs the example job's script as a GitLab runner would, with no checkout. The install is taken as done. */
export async function runGitLabJobOn(
  request: StandInMergeRequest,
  variables: Variables = {},
): Promise<JobResult> {
  const { project } = request;
  const folder = await mkdtemp(join(tmpdir(), 'diffjury-runner-'));
  try {
    const finished = await runScript(JOB.script.join('\n'), folder, {
      DIFFJURY_HOME: ROOT,
      GITLAB_TOKEN: project.site.createToken(project),
      CI_API_V4_URL: project.site.apiUrl,
      CI_COMMIT_SHA: request.head,
      CI_MERGE_REQUEST_IID: String(request.iid),
      CI_MERGE_REQUEST_PROJECT_URL: project.url,
      ...variables,
    });
    const artifact = join(folder, JOB.artifacts.reports.codequality);
    const codeQuality = existsSync(artifact)
      ? (JSON.parse(readFileSync(artifact, 'utf8')) as JobResult['codeQuality'])
      : undefined;
    return { ...finished, codeQuality };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
