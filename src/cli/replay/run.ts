import { basename, dirname } from 'node:path';
import { readEngineSettings } from '../../config/engine-settings.js';
import { readDataDir } from '../../config/storage-settings.js';
import { Variables, withDotenv } from '../../config/variables.js';
import { unique } from '../../domain/collections.js';
import { UsageError } from '../../domain/errors.js';
import { plural, some } from '../../domain/text.js';
import { openEvalSetup } from '../../eval/setup.js';
import { toCases } from '../../replay/cases.js';
import { estimateCost } from '../../replay/estimate.js';
import type { Commit } from '../../replay/history.js';
import { type Past, withPast } from '../../replay/past.js';
import { buildReplay, type ChangeReview, type Replay, scoreChange } from '../../replay/result.js';
import type { ReviewSetup } from '../../replay/review-change.js';
import { CAP_REACHED, reviewChanges } from '../../replay/review-changes.js';
import { SavedReviews } from '../../replay/saved-reviews.js';
import { loadLocalConfig } from '../../review/local.js';
import { type Context, EXIT, logTo } from '../context.js';
import { linesText, safe } from '../layout.js';
import { renderPage } from './html.js';
import type { ReplayOptions } from './options.js';
import { adviseAtCap, describeCost, describeReview } from './phrases.js';
import { renderText } from './text.js';

const EVERY_PART = { model: true, analyzers: true, verifier: true, tools: true, specialists: true };
const RENDERERS = {
  text: renderText,
  html: renderPage,
  json: (replay: Replay): string => `${JSON.stringify(replay, undefined, 2)}\n`,
};

export async function runReplay(options: ReplayOptions, context: Context): Promise<number> {
  const { format } = options;
  if (format === 'cases')
    return withPast(options, context, (past) => Promise.resolve(printCases(past, context)));

  const variables = new Variables(withDotenv(context.env, options.dotenv));
  const given = readEngineSettings(variables, options.model);
  const dataDir = readDataDir(variables);
  variables.check();
  if (given.modelHint) context.stderr.write(`${given.modelHint}\n`);
  // A server answers from the world as it is today, in which the fixes have been made.
  const settings = { ...given, operator: { ...given.operator, mcp_servers: {} } };
  const servers = Object.keys(given.operator.mcp_servers);
  const notices =
    servers.length > 0
      ? [`MCP servers can know the future, so these were left out: ${some(servers, 10)}.`]
      : [];

  const setup = await openEvalSetup(settings, EVERY_PART, variables.env, logTo(context.stderr));
  try {
    return await withPast(options, context, async (past) => {
      const { engine } = setup;
      const today = await loadLocalConfig(past.today, engine);
      if (engine.agent && today.config.isIgnoreUnknown)
        throw new UsageError(
          `The settings of ${past.branch} must be mended before a model can read its history. Until then, pass --no-model.\n${today.notices.join('\n')}`,
        );
      const saved = new SavedReviews(dataDir, {
        ...setup.settings,
        server: settings.endpoint?.baseUrl,
        ownersFile: settings.ownersFile?.text,
        neverSend: today.config.never_send,
      });
      const reviews = await review(past, { git: past.git, engine, today }, saved, options, context);
      if (!reviews) return EXIT.done;

      const changes = past.changes.flatMap((change) => {
        const reviewed = reviews.get(change.sha);
        return reviewed ? scoreChange(change, reviewed, past.fixes.byChange.get(change.sha) ?? []) : [];
      });
      const { models } = setup.settings;
      const replay = buildReplay(changes, {
        models: models && unique([models.large, models.small]),
        branch: past.branch,
        notices: [...past.notices, ...notices],
      });
      context.stdout.write(await RENDERERS[format](replay));
      return changes.every(({ status }) => status === 'complete') ? EXIT.done : EXIT.incomplete;
    });
  } finally {
    await setup.close();
  }
}

/** States the cost, and then reviews what no earlier run has. Undefined with `--estimate`. */
async function review(
  { changes, fixes }: Past,
  setup: ReviewSetup,
  saved: SavedReviews,
  options: ReplayOptions,
  { stdout, stderr, signal }: Context,
): Promise<Map<string, ChangeReview> | undefined> {
  const { git, engine } = setup;
  const earlier = new Map<string, ChangeReview>();
  for (const { sha } of options.fresh ? [] : changes) {
    const kept = saved.load(sha);
    if (kept) earlier.set(sha, kept);
  }
  // Those that were fixed later go first, so that a short cap still buys the answer.
  const rank = ({ sha }: Commit): number => (fixes.byChange.has(sha) ? 0 : 1);
  const waiting = changes.filter(({ sha }) => !earlier.has(sha)).sort((a, b) => rank(a) - rank(b));

  const cap = { usd: options.maxUsd ?? engine.budget.usd_per_day, tokens: options.maxTokens };
  const likely = engine.agent && (await estimateCost(git, waiting, engine.agent, engine.budget));
  const reused = earlier.size > 0 ? `, besides ${earlier.size} that an earlier run reviewed` : '';
  (options.estimate ? stdout : stderr).write(
    `${plural(waiting.length, 'change')} to review${reused}. ${describeCost(likely, cap)}\n`,
  );
  if (options.estimate) return undefined;

  // A model has rate limits, and a linter takes the files of many reviews in one process.
  const jobs = options.jobs ?? (engine.agent ? 3 : 12);
  let done = 0;
  const onReview = (change: Commit, latest: ChangeReview): void =>
    void stderr.write(`[${++done}/${waiting.length}] ${describeReview(change, latest)}\n`);
  const made = await reviewChanges(setup, waiting, { cap, jobs, saved, signal, onReview }).catch(
    (error: unknown) => {
      if (signal.aborted) stderr.write('Interrupted. Run it again to go on from here.\n');
      throw error;
    },
  );
  const outcomes = [...made.values()];
  if (outcomes.some(({ notices }) => notices.includes(CAP_REACHED)))
    stderr.write(`${CAP_REACHED} ${adviseAtCap(outcomes)}\n`);
  return new Map([...earlier, ...made]);
}

/** Cases need no review, so they cost nothing. */
function printCases({ directory, changes, fixes, notices }: Past, { stdout, stderr }: Context): number {
  const owner = dirname(directory);
  const repo = [owner, directory].map((path) => basename(path).replace(/[^\w.-]/g, '-') || 'local').join('/');
  const cases = toCases(changes, fixes, repo);
  const use = directory.endsWith(`/${repo}`)
    ? `Give eval --repos ${dirname(owner)}.`
    : `Give eval --repos DIR, with a clone at DIR/${repo}.`;
  const outcome =
    cases.length > 0
      ? `${plural(cases.length, 'case')}. ${use}`
      : 'No later fix was traced to a change, so there is no case.';
  stdout.write(linesText(cases.map((each) => JSON.stringify(each))));
  stderr.write(linesText([...notices, outcome].map(safe)));
  return EXIT.done;
}
