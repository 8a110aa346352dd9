import '../test/stand-ins/loopback-only.js';
import { setTimeout as sleep } from 'node:timers/promises';
import { inspect } from 'node:util';
import { Command, Option } from 'commander';
import pLimit, { type LimitFunction } from 'p-limit';
import { wholeNumber } from '../src/cli/context.js';
import { chunk, sum } from '../src/domain/collections.js';
import { QUEUE_NAMES } from '../src/service/queues.js';
import { Deployment } from '../test/support/deployment.js';
import { eventually } from '../test/support/eventually.js';
import { Chaos } from './faults/chaos.js';
import { Dice } from './faults/dice.js';
import { gatherEvidence } from './faults/evidence.js';
import { buildWithout, SAFEGUARDS } from './faults/safeguards.js';
import { createProject, type Story, tell } from './faults/story.js';
import { Tally } from './faults/tally.js';
import { judge, VERDICTS } from './faults/verdict.js';

// Reviews pull requests on real processes while breaking everything around them, and then looks at what
// GitHub shows. The seed fixes the pull requests and the order of the faults, though not their timing.

/** The stand-ins keep all that they are told, so a long run starts afresh after this many. */
const PULLS_IN_A_BATCH = 500;
const BATCHES_AT_ONCE = 3;
const PULLS_IN_A_REPOSITORY = 5;
/** From one repository to the next. A service that falls behind catches up, since pushes overtake its reviews. */
const PACE_MS = 1500;
/** A short run is slowed to last for a round of faults. */
const ROUND_MS = 40_000;
/** New pull requests wait while this many jobs do, so that the faults go on for as long as the work. */
const BACKLOG = 400;
const LITTLE_LEFT = 50;
const SETTLING_MS = 300_000;
const LOOK_AGAIN_MS = 500;
const MOST_FAILURES_SHOWN = 20;

interface Options {
  count: number;
  seed: number;
  without?: keyof typeof SAFEGUARDS;
}

/** Resolves once the last story has begun. */
async function beginStories(
  app: Deployment,
  numbers: readonly number[],
  seed: number,
  tally: Tally,
): Promise<Promise<Story[]>[]> {
  const repositories = chunk(numbers, PULLS_IN_A_REPOSITORY);
  const stories: Promise<Story[]>[] = [];
  for (const [index, own] of repositories.entries()) {
    const pause = sleep(Math.max(PACE_MS, ROUND_MS / repositories.length));
    await waitUntil('there is room', async () => (await countBacklog(app)) < BACKLOG, tally);
    const project = await createProject(app, index);
    const told = Promise.all(own.map((number) => tell(app, project, new Dice(seed, number), tally)));
    stories.push(
      told.catch((error: unknown) => {
        tally.addProblem(`A story broke off: ${inspect(error)}`);
        return [];
      }),
    );
    if (process.stderr.isTTY) process.stderr.write(`${own[0]}\r`);
    await pause;
  }
  return stories;
}

/** Giving up fails the run, which still goes on. */
async function waitUntil(what: string, holds: () => Promise<boolean>, tally: Tally): Promise<void> {
  await eventually(what, async () => (await holds()) || sleep(LOOK_AGAIN_MS, false), SETTLING_MS).catch(
    (error: unknown) => tally.addProblem(String(error)),
  );
}

async function countBacklog({ queues }: Deployment): Promise<number> {
  return sum(await Promise.all(QUEUE_NAMES.map((name) => queues.countJobs(name))));
}

async function isAtRest(app: Deployment): Promise<boolean> {
  return (await app.isIdle()) && (await app.store.unsettled.size()) === 0;
}

async function judgeAll(
  app: Deployment,
  chaos: Chaos,
  stories: readonly Story[],
  tally: Tally,
): Promise<void> {
  for (const story of stories) {
    const judged = judge(story);
    tally.countPull(judged, story.heads.length);
    if (!VERDICTS[judged.verdict] && tally.failures <= MOST_FAILURES_SHOWN)
      console.log(`\n${judged.verdict}: ${judged.detail}\n${await gatherEvidence(app, chaos, story)}\n`);
  }
  tally.reviews += app.processes.flatMap(({ log }) => log).filter(({ msg }) => msg === 'reviewed').length;
  const failed = app.github.deliveries.filter(({ status }) => status !== 200);
  tally.countFault('webhooks that failed', failed.length);
  for (const violation of app.github.violations) tally.addProblem(`GitHub would refuse: ${violation}`);
}

/** Batches begin their stories `inTurn`. The end of one is mostly waiting, which the next one fills. */
async function runBatch(
  numbers: readonly number[],
  { seed, without }: Options,
  tally: Tally,
  inTurn: LimitFunction,
): Promise<void> {
  const app = await Deployment.create();
  try {
    const cli = without && (await buildWithout(without, app.dataDir));
    const chaos = new Chaos(app, new Dice(seed, -1 - (numbers[0] ?? 0)), tally, cli);
    let stories: Story[];
    try {
      const begun = await inTurn(() => chaos.start().then(() => beginStories(app, numbers, seed, tally)));
      stories = (await Promise.all(begun)).flat();
      await waitUntil('little is left', async () => (await countBacklog(app)) < LITTLE_LEFT, tally);
    } finally {
      await chaos.stop();
    }
    await waitUntil('all work is done', () => isAtRest(app), tally);
    await judgeAll(app, chaos, stories, tally);
  } finally {
    await app.stop();
  }
}

async function run(options: Options): Promise<boolean> {
  const [startedAt, tally, inTurn] = [Date.now(), new Tally(), pLimit(1)];
  await pLimit(BATCHES_AT_ONCE).map(
    chunk([...Array(options.count).keys()], PULLS_IN_A_BATCH),
    async (numbers) => {
      await runBatch(numbers, options, tally, inTurn).catch((error: unknown) =>
        tally.addProblem(`The batch from ${numbers[0]} broke off: ${inspect(error)}`),
      );
      const seconds = Math.round((Date.now() - startedAt) / 1000);
      const megabytes = Math.round(process.resourceUsage().maxRSS / 1024);
      console.log(
        `${tally.pulls} pull requests with ${tally.heads} heads and ${tally.reviews} finished reviews. Seed ${options.seed}, ${seconds} s, and ${megabytes} MB in this process.`,
      );
      console.log(tally.describe());
    },
  );
  return tally.hasPassed;
}

const options = new Command('npm run check:faults --')
  .option('--count <n>', 'how many pull requests', wholeNumber(1, 100_000), 200)
  .option('--seed <n>', 'chooses them, and the faults', wholeNumber(0, 2 ** 31), 1)
  .addOption(
    new Option('--without <safeguard>', 'take a safeguard out, to see the run fail').choices(
      Object.keys(SAFEGUARDS),
    ),
  )
  .parse()
  .opts<Options>();
process.exitCode = (await run(options)) ? 0 : 1;
