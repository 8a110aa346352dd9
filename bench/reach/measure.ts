// Prints the measurement of one change as JSON: `measure.ts GIT_DIRECTORY BASE HEAD`.
import '../../test/stand-ins/loopback-only.js';
import { execa } from 'execa';
import { createToolkit } from '../../src/analysis/toolkit.js';
import { sum } from '../../src/domain/collections.js';
import type { Caller, Reach } from '../../src/domain/symbols.js';
import { GitComparison } from '../../src/git/comparison.js';
import { Git } from '../../src/git/git.js';
import { commit } from '../../src/git/local.js';
import { readChange } from '../../src/review/change/read-change.js';

export interface Measurement {
  coldMs: number;
  warmMs: number;
  /** This process at its peak, and the analysis process. */
  megabytes: number;
  callers: Caller[];
  limited: boolean;
}

const [gitDirectory = '', base = '', head = ''] = process.argv.slice(2);
const toolkit = createToolkit();

/** The snapshots are opened afresh, as for a new review, so only the graph's cache can be warm. */
async function timedReach(): Promise<[number, Reach | undefined]> {
  const revisions = { base: commit(base), head: commit(head), policy: commit(base) };
  const comparison = new GitComparison(Git.isolated(gitDirectory, process.env), revisions);
  const change = await readChange(comparison, []);
  const start = performance.now();
  const reach = await toolkit.symbols.findReach(change, comparison);
  return [performance.now() - start, reach];
}

async function analysisKilobytes(): Promise<number> {
  const { stdout } = await execa('ps', ['-A', '-o', 'ppid=,rss=,args='], { lines: true });
  const rows = stdout
    .filter((row) => row.includes('--liftoff-only'))
    .map((row) => row.trim().split(/\s+/).map(Number));
  return sum(rows.map(([parent, kilobytes = 0]) => (parent === process.pid ? kilobytes : 0)));
}

const [coldMs, reach] = await timedReach();
const [warmMs] = await timedReach();
const measurement: Measurement = {
  coldMs,
  warmMs,
  megabytes: (process.resourceUsage().maxRSS + (await analysisKilobytes())) / 1024,
  callers: reach?.callers ?? [],
  limited: reach?.notices.some((notice) => notice.includes('size limit')) ?? false,
};
await toolkit.close();
console.log(JSON.stringify(measurement));
