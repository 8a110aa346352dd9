import '../test/stand-ins/loopback-only.js';
import { Command, Option } from 'commander';
import pLimit from 'p-limit';
import { wholeNumber } from '../src/cli/context.js';
import { chunk, sum } from '../src/domain/collections.js';
import { QUEUE_NAMES } from '../src/service/queues.js';
import { Deployment } from '../test/support/deployment.js';
import { eventually } from '../test/support/eventually.js';
import { Chaos } from './faults/chaos.js';
import { Dice } from './faults/dice.js';
import { buildWithout, SAFEGUARDS } from './faults/safeguards.js';
import { GATE, type Story, tell } from './faults/story.js';
import { Tally } from './faults/tally.js';
import { judge } from './faults/verdict.js';

// Reviews pull requests on real processes while breaking everything around them, and then looks at what
// GitHub shows. The seed fixes the pull requests and the order of the faults, though not their timing.

/** The stand-ins keep all that they are told, so a long run starts afresh after this many. */
const PULLS_IN_A_BATCH = 500;
const PULLS_IN_A_REPOSITORY = 5;
const REPOSITORIES_AT_ONCE = 3;
/** New pull requests wait while this many jobs do, so that the faults go on for as long as the work. */
const BACKLOG = 100;
const SETTLING_MS = 180_000;

interface Options {
  count: number;
  seed: number;
  without?: keyof typeof SAFEGUARDS;
}

async function tellAll(
  app: Deployment,
  numbers: readonly number[],
  seed: number,
  tally: Tally,
): Promise<Story[]> {
  const told = await pLimit(REPOSITORIES_AT_ONCE).map(chunk(numbers, PULLS_IN_A_REPOSITORY), async (own) => {
    await eventually('there is room', async () => (await countBacklog(app)) < BACKLOG, SETTLING_MS);
    const repository = await app.newRepository(GATE);
    const stories = await Promise.all(
      own.map((number) => tell(app, repository, new Dice(seed, number), tally)),
    );
    app.model.calls.length = app.github.requests.length = 0;
    if (process.stderr.isTTY) process.stderr.write(`${own.at(-1)}\r`);
    return stories;
  });
  await eventually(
    'little is left',
    async () => (await countBacklog(app)) < PULLS_IN_A_REPOSITORY,
    2 * SETTLING_MS,
  );
  return told.flat();
}

async function countBacklog({ queues }: Deployment): Promise<number> {
  return sum(await Promise.all(QUEUE_NAMES.map((name) => queues.countJobs(name))));
}

async function isAtRest(app: Deployment): Promise<boolean> {
  return (await app.isIdle()) && (await app.store.unsettled.size()) === 0;
}

async function runBatch(numbers: readonly number[], { seed, without }: Options, tally: Tally): Promise<void> {
  const app = await Deployment.create();
  try {
    const cli = without && (await buildWithout(without, app.dataDir));
    const chaos = await Chaos.start(app, new Dice(seed, -1 - (numbers[0] ?? 0)), tally, cli);
    const stories = await tellAll(app, numbers, seed, tally).finally(() => chaos.stop());
    await eventually('all work is done', () => isAtRest(app), SETTLING_MS).catch((error: unknown) =>
      tally.addProblem(String(error)),
    );
    for (const story of stories) tally.countPull(judge(story), story.heads.length);
    for (const violation of app.github.violations) tally.addProblem(`GitHub would refuse: ${violation}`);
  } finally {
    await app.stop();
  }
}

async function run(options: Options): Promise<boolean> {
  const [startedAt, tally] = [Date.now(), new Tally()];
  for (const numbers of chunk([...Array(options.count).keys()], PULLS_IN_A_BATCH)) {
    await runBatch(numbers, options, tally);
    const seconds = Math.round((Date.now() - startedAt) / 1000);
    const megabytes = Math.round(process.resourceUsage().maxRSS / 1024);
    console.log(
      `${tally.pulls} pull requests with ${tally.heads} heads, seed ${options.seed}, in ${seconds} s. This process took ${megabytes} MB.`,
    );
    console.log(tally.describe());
  }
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
