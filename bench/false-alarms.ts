// Runs the analyzers alone over the recent commits of real repositories, and lists what a person has to judge:
// `tsx bench/false-alarms.ts FOLDER [COUNT | NAME@COMMIT...]`. The rules run from dist/, so build first.
import '../test/stand-ins/loopback-only.js';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pino } from 'pino';
import { reviewLocalChange } from '../src/api/local-review.js';
import { readEngineSettings } from '../src/config/engine-settings.js';
import { Variables } from '../src/config/variables.js';
import { groupBy } from '../src/domain/collections.js';
import { describeError, UsageError } from '../src/domain/errors.js';
import { oneLine, plural } from '../src/domain/text.js';
import { LocalRefs } from '../src/git/local-refs.js';
import { createEngine } from '../src/review/create-engine.js';
import type { Engine } from '../src/review/engine.js';

const USAGE = 'Usage: tsx bench/false-alarms.ts FOLDER [COUNT | NAME@COMMIT...]';
const USUAL_COUNT = '100';

interface Commit {
  name: string;
  sha: string;
}

/** One line of the listing. The totals count rows by `type` and `kind`. */
interface Row {
  type: 'finding' | 'skipped' | 'unreviewed' | 'incomplete';
  kind: string;
  detail: string;
}

async function listRecentCommits(folder: string, count: string): Promise<Commit[]> {
  const commits: Commit[] = [];
  for (const name of readdirSync(folder).sort()) {
    if (!statSync(join(folder, name)).isDirectory()) continue;
    const { git } = await LocalRefs.open(join(folder, name), process.env);
    const shas = await git.text(['rev-list', '--first-parent', '--min-parents=1', '-n', count, 'HEAD']);
    commits.push(...(shas.match(/\w+/g) ?? []).map((sha) => ({ name, sha: sha.slice(0, 10) })));
  }
  return commits;
}

function parseCommit(text: string): Commit {
  const [name, sha] = text.split('@');
  if (!name || !sha) throw new UsageError(USAGE);
  return { name, sha };
}

async function reviewCommit(folder: string, { name, sha }: Commit, engine: Engine): Promise<Row[]> {
  const range = { repo: join(folder, name), base: `${sha}^`, head: sha };
  const { review } = await reviewLocalChange(range, engine, process.env);
  const rows = [...review.findings, ...review.notes].map((finding): Row => ({
    type: 'finding',
    kind: `${finding.severity} ${finding.rule ?? finding.category}`,
    detail: `${finding.file_path}:${finding.line_start} ${finding.description}`,
  }));
  for (const { path, status, reason = '' } of review.files) {
    if (status === 'reviewed') continue;
    const kind = reason.replace(/^moved from .* with/, 'moved with');
    rows.push({ type: status === 'skipped' ? 'skipped' : 'unreviewed', kind, detail: path });
  }
  // An analyzer that crashes raises no false alarm, so its silence must not pass for a good result.
  if (review.status !== 'complete' || review.faultyAnalyzers.length > 0) {
    const kind = review.status === 'complete' ? 'an analyzer left files out' : review.status;
    rows.push({ type: 'incomplete', kind, detail: review.notices.join(' ') });
  }
  return rows;
}

async function report([folder, ...choice]: string[]): Promise<void> {
  if (!folder || !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new UsageError(USAGE);
  const count = choice.join(' ') || USUAL_COUNT;
  const commits = /^\d+$/.test(count) ? await listRecentCommits(folder, count) : choice.map(parseCommit);
  const settings = readEngineSettings(new Variables(process.env), false);
  const engine = await createEngine(settings, process.env, pino({ enabled: false }));
  const startedAt = Date.now();
  const all: Row[] = [];
  try {
    for (const commit of commits) {
      const rows = await reviewCommit(folder, commit, engine).catch((error: unknown): Row[] => [
        { type: 'incomplete', kind: 'failed', detail: describeError(error) },
      ]);
      for (const { type, kind, detail } of rows)
        console.log([type, `${commit.name}@${commit.sha}`, kind, detail].map(oneLine).join('\t'));
      all.push(...rows);
    }
  } finally {
    await engine.close();
  }
  const incomplete = all.filter(({ type }) => type === 'incomplete').length;
  const seconds = Math.round((Date.now() - startedAt) / 1000);
  console.log(`\n${plural(commits.length, 'commit')} in ${seconds} s, ${incomplete} not complete.`);
  for (const [kind, { length }] of groupBy(all, (row) => `${row.type}: ${row.kind}`))
    console.log(`${String(length).padStart(6)}  ${kind}`);
  if (incomplete > 0) process.exitCode = 1;
}

try {
  await report(process.argv.slice(2));
} catch (error) {
  if (!(error instanceof UsageError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
}
