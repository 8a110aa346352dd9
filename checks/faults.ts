import '../test/stand-ins/loopback-only.js';
import { Command, Option } from 'commander';
import pLimit from 'p-limit';
import { wholeNumber } from '../src/cli/context.js';
import { groupBy } from '../src/domain/collections.js';
import { Deployment } from '../test/support/deployment.js';
import { eventually } from '../test/support/eventually.js';
import { Chaos } from './faults/chaos.js';
import { Dice } from './faults/dice.js';
import { buildWithout, SAFEGUARDS } from './faults/safeguards.js';
import { GATE, type Story, tell } from './faults/story.js';
import { judge, VERDICTS } from './faults/verdict.js';

// Reviews pull requests on real processes while breaking everything around them, and then looks at what
// GitHub shows. The seed fixes the pull requests and the order of the faults, though not their timing.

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

async function tellAll(app: Deployment, { count, seed }: Options): Promise<Story[]> {
  const repositories = Array.from({ length: Math.ceil(count / PULLS_IN_A_REPOSITORY) }, (_, index) => index);
  const told = await pLimit(REPOSITORIES_AT_ONCE).map(repositories, async (index) => {
    await eventually(
      'there is room',
      async () => (await app.queues.countJobs('task')) < BACKLOG,
      SETTLING_MS,
    );
    const repository = await app.newRepository(GATE);
    const first = index * PULLS_IN_A_REPOSITORY;
    const numbers = Array.from(
      { length: Math.min(PULLS_IN_A_REPOSITORY, count - first) },
      (_, at) => first + at,
    );
    const stories = await Promise.all(numbers.map((number) => tell(app, repository, new Dice(seed, number))));
    // The stand-ins' own records would fill the memory of a long run.
    app.model.calls.length = app.github.requests.length = 0;
    if (process.stderr.isTTY) process.stderr.write(`${first + numbers.length} of ${count}\r`);
    return stories;
  });
  return told.flat();
}

async function isAtRest(app: Deployment): Promise<boolean> {
  return (await app.isIdle()) && (await app.store.unsettled.size()) === 0;
}

async function run(options: Options): Promise<boolean> {
  const startedAt = Date.now();
  const app = await Deployment.create();
  try {
    const cli = options.without && (await buildWithout(options.without, app.dataDir));
    const chaos = await Chaos.start(app, new Dice(options.seed, -1), cli);
    const stories = await tellAll(app, options).finally(() => chaos.stop());
    await eventually('all work is done', () => isAtRest(app), SETTLING_MS).catch((error: unknown) =>
      console.log(String(error)),
    );

    const judged = groupBy(stories.map(judge), ({ verdict }) => verdict);
    const heads = stories.flatMap((story) => story.heads).length;
    console.log(
      `${stories.length} pull requests with ${heads} heads, seed ${options.seed}, in ${Math.round((Date.now() - startedAt) / 1000)} s.`,
    );
    console.log(`Faults: ${[...chaos.counts].map(([name, count]) => `${count} ${name}`).join(', ')}.`);
    for (const verdict of Object.keys(VERDICTS) as (keyof typeof VERDICTS)[]) {
      const cases = judged.get(verdict) ?? [];
      console.log(`${String(cases.length).padStart(6)}  ${verdict}`);
      for (const { detail } of verdict === 'right' ? [] : cases.slice(0, 3))
        console.log(`          ${detail}`);
    }
    for (const violation of app.github.violations) console.log(`GitHub would refuse: ${violation}`);
    return [...judged.keys()].every((verdict) => VERDICTS[verdict]) && app.github.violations.length === 0;
  } finally {
    await app.stop();
  }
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
