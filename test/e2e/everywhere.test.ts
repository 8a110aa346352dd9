import { expect, test } from '@jest/globals';
import type { Finding, Report } from '../../src/index.js';
import { reviewChange } from '../../src/mcp/tools/review.js';
import { diffjury } from '../api/run-cli.js';
import { LEAK, modelSettings } from '../api/shop.js';
import { CodingAgent } from '../mcp/agent.js';
import { modelInputs, runActionOn } from '../one-shot/action-runner.js';
import { runGitLabJobOn } from '../one-shot/gitlab-runner.js';
import { GitLabStandIn } from '../stand-ins/gitlab/index.js';
import { fault, filler, source } from '../support/planted.js';
import { summaryOf, useDeployment } from './rig.js';

const rig = useDeployment();

const BASE = { 'README.md': '# Shop\n', 'cart.js': source(filler(30)) };
const files = { ...LEAK, 'cart.js': source(filler(30).toSpliced(12, 0, fault({ name: 'total' }))) };

const idsIn = (text: string): string[] => [...text.matchAll(/ · `([\da-f]{8})`/g)].map(([, id = '']) => id);
const idsOf = (findings: Pick<Finding, 'id'>[] = []): string[] => findings.map(({ id }) => id);

test('one change gives the same findings through the App, the CLI, the Action, GitLab and MCP', async () => {
  const { github, model } = rig.app;
  const pull = await rig.reviewed({ files }, BASE);
  const { dir } = pull.repository.work;
  const range = { base: 'main', head: pull.head };
  const [gitlab, agent] = await Promise.all([
    GitLabStandIn.start('/gitlab'),
    CodingAgent.start(dir, modelSettings(model.url)),
  ]);
  try {
    const request = await (await gitlab.createProject('acme/shop', BASE)).openMergeRequest({ files });
    const twin = await pull.repository.openPull({ files });
    const [cli, action, job, mcp] = await Promise.all([
      diffjury(
        ['review', '--repo', dir, '--base', range.base, '--head', range.head, '--format', 'json'],
        model.url,
      ),
      runActionOn(github, twin, { inputs: modelInputs(model.url) }),
      runGitLabJobOn(request, modelSettings(model.url)),
      agent.call(reviewChange, range),
    ]);

    const { findings } = JSON.parse(cli.stdout) as Report;
    expect(findings.map(({ sources }) => sources)).toEqual([['secrets'], ['correctness']]);
    expect([action.report?.findings, mcp.findings]).toEqual([findings, findings]);
    expect(idsIn(summaryOf(pull))).toEqual(idsOf(findings));
    expect(idsIn(request.generalNotes[0]?.body ?? '')).toEqual(idsOf(findings));
    expect(job.codeQuality?.map(({ fingerprint }) => fingerprint)).toEqual(idsOf(findings));
  } finally {
    await Promise.all([gitlab.stop(), agent.client.close()]);
  }
});
