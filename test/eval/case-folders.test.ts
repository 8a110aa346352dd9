import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { BUILT_IN_REVIEWERS } from '../../src/domain/reviewers.js';
import type { Case } from '../../src/eval/cases.js';
import { openSuite } from '../../src/eval/suite.js';
import { diffjury } from '../api/run-cli.js';
import { TOKEN } from '../api/shop.js';
import { ModelStandIn } from '../stand-ins/model/index.js';
import { isolatedGitEnv } from '../stand-ins/repository.js';
import type { Saved } from './labelled-shop.js';

describe("diffjury's own cases", () => {
  it('have labels for every reviewer and clean changes, and the analyzers find some without noise', async () => {
    const { exitCode, stdout } = await diffjury(['eval', '--no-model', '--format', 'json', '--jobs', '2']);
    const { summary, results } = JSON.parse(stdout) as Saved;
    expect(exitCode).toBe(0);
    expect(results.flatMap(({ warnings, notices }) => [...warnings, ...notices.slice(1)])).toEqual([
      expect.stringContaining('no analyzer for Go'),
      expect.stringContaining('no analyzer for Java'),
    ]);
    expect(Object.keys(summary.by_category)).toEqual(Object.keys(BUILT_IN_REVIEWERS).sort());
    expect(summary).toMatchObject({
      cases: 12,
      overall: { unlabelled: 0 },
      clean_changes_left_alone: { hits: 3, total: 3 },
    });
    expect(results.filter(({ matched }) => matched.length > 0).map(({ id }) => id)).toEqual(
      expect.arrayContaining(['security-removed-guard', 'security-sql-injection', 'test-cannot-fail']),
    );
  });
});

describe('a folder of cases', () => {
  let folder: string;
  beforeAll(async () => {
    folder = await mkdtemp(join(tmpdir(), 'diffjury-eval-'));
    await mkdir(join(folder, 'zebra/head'), { recursive: true });
    await writeFile(join(folder, 'zebra/head/client.rb'), `TOKEN = '${TOKEN}'\n`);
  });
  afterAll(() => rm(folder, { recursive: true }));

  const describeAs = (text: string): Promise<void> => writeFile(join(folder, 'zebra/case.yml'), text);
  async function casesIn(): Promise<Case[]> {
    const suite = await openSuite(folder, undefined, isolatedGitEnv());
    await suite.close();
    return suite.cases;
  }

  it('names the line and the cause of a fault in case.yml', async () => {
    await describeAs('labels:\n  - file_path: client.rb\n    line_start: first\n');
    await expect(casesIn()).rejects.toThrow(
      /zebra\/case\.yml:\n.*line 3: labels\.0\.line_start: expected a line/,
    );
  });

  it('gives the same commits each time, so that runs can be compared', async () => {
    await describeAs('labels: []\n');
    expect(await casesIn()).toEqual(await casesIn());
  });

  it('keeps its names and labels from reviewers, and loses a finding to --no-analyzers', async () => {
    await describeAs('labels:\n  - { file_path: client.rb, line_start: 1, description: Okapi }\n');
    const model = await ModelStandIn.start(({ toolResults }) =>
      toolResults.length > 0 ? { findings: [] } : { toolCalls: [{ name: 'list_files', arguments: {} }] },
    );
    try {
      const run = async (...args: string[]): Promise<string> =>
        (await diffjury(['eval', folder, '--no-specialists', ...args], model.url)).stderr;
      expect(await run()).toContain('found 1 of 1');
      expect(await run('--no-analyzers')).toContain('found 0 of 1');
      expect(model.calls.findLast(({ role }) => role === 'general')?.toolResults).toEqual(['client.rb']);
      expect(JSON.stringify(model.calls)).not.toMatch(/zebra|Okapi/);
    } finally {
      await model.stop();
    }
  });
});
