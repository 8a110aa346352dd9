import '../test/stand-ins/loopback-only.js';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { Command } from 'commander';
import { DEFAULT_DOTENV } from '../src/cli/context.js';
import { readEngineSettings } from '../src/config/engine-settings.js';
import { listTemplateVariables } from '../src/config/mcp-servers.js';
import { listModels, locateModel } from '../src/config/providers/endpoint.js';
import { Variables, withDotenv } from '../src/config/variables.js';
import { UsageError } from '../src/domain/errors.js';
import type { StandInPull } from '../test/stand-ins/github/index.js';
import { Deployment } from '../test/support/deployment.js';
import type { Settings } from '../test/support/service-process.js';
import { demonstrateOnGitea } from './gitea.js';
import { PULL_REQUEST, SCRIPT, SHOP } from './shop.js';

// Runs the real service against a stand-in for GitHub, and prints what it posts there; or against a real Gitea.

const LONGEST_REVIEW_MS = 17 * 60_000;
const MODEL_VARIABLE = /^(?:OPENAI_|ANTHROPIC_|AZURE_OPENAI_|AWS_|DIFFJURY_(?:PROVIDER|MODEL_API)$)/;

interface Options {
  dashboard?: boolean;
  dotenv?: string;
  gitea?: boolean;
}

/** The user's model, and none of their other credentials. */
function usersModel(dotenv: string | undefined): Settings | undefined {
  const variables = new Variables(withDotenv(process.env, dotenv, DEFAULT_DOTENV));
  const { endpoint, operator } = readEngineSettings(variables, true);
  variables.check();
  if (!endpoint) return undefined;
  const operatorFile = variables.optional('DIFFJURY_CONFIG');
  const named = listTemplateVariables(JSON.stringify(operator.providers));
  const given = Object.entries(variables.env).filter(
    ([name]) => MODEL_VARIABLE.test(name) || named.includes(name),
  );
  const providers = listModels(endpoint, operator).map(
    (name) => locateModel(name, endpoint, operator).provider,
  );
  return {
    OPENAI_BASE_URL: undefined,
    ...Object.fromEntries(given),
    DIFFJURY_MODEL: endpoint.large,
    DIFFJURY_SMALL_MODEL: endpoint.small,
    DIFFJURY_CONFIG: operatorFile && resolve(operatorFile),
    LOOPBACK_EXCEPTION: providers.map(({ baseUrl }) => new URL(baseUrl).hostname).join(),
  };
}

/** The stand-in's links lead nowhere, so only their labels are shown. */
function show(heading: string, markdown = ''): void {
  const text = markdown
    .replace(/\]\(http[^)]*\)/g, ']')
    .replace(/<!--.*-->|<\/?(?:details|summary|sub)>/g, '')
    .replace(/\n{3,}/g, '\n\n');
  console.log(`\n── ${heading} ${'─'.repeat(Math.max(0, 74 - heading.length))}\n${text.trim()}`);
}

function showReview(pull: StandInPull): void {
  show('The summary comment', pull.summaries()[0]?.body);
  for (const { path, line, body } of pull.reviewComments) show(`On ${path}:${line}`, body);
  const check = pull.checkRuns().at(-1);
  show('The check', `${check?.conclusion}: ${check?.output.title}`);
}

async function stayUp(app: Deployment, pull: StandInPull, url: string, stopped: AbortSignal): Promise<void> {
  const last = pull.reviewComments.at(-1);
  const words = '/diffjury remember prices are in dollars, and amounts due in cents';
  if (last) await app.send(pull.commentEvent(pull.reply(last.id, 'maintainer', '/diffjury accept')));
  await app.send(pull.commentEvent(pull.comment('maintainer', words)));
  show(
    'The dashboard',
    `${url}/dashboard\nToken: ${app.settings.DIFFJURY_DASHBOARD_TOKEN}\nPress Ctrl-C to stop.`,
  );
  if (!stopped.aborted) await once(stopped, 'abort');
}

async function demonstrate({ dashboard, dotenv, gitea }: Options): Promise<void> {
  const model = usersModel(dotenv);
  console.log(
    model
      ? `Reviewing a pull request with your model, ${model.DIFFJURY_MODEL}.`
      : "No model is configured, so the models' answers are scripted. The service and its analyzers are real.",
  );
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stop.abort());
  const settings = {
    ...model,
    DIFFJURY_DASHBOARD_TOKEN: dashboard ? randomBytes(12).toString('hex') : undefined,
  };
  if (gitea) return demonstrateOnGitea(settings, stop.signal);
  const app = await Deployment.create({ script: SCRIPT, settings });
  try {
    const { url } = await app.serve();
    const pull = await (await app.newRepository(SHOP, 'shop')).openPull(PULL_REQUEST);
    await app.github.deliver(pull.event('opened'));
    await app.settle(LONGEST_REVIEW_MS, stop.signal);
    if (stop.signal.aborted) return;
    showReview(pull);
    if (dashboard) await stayUp(app, pull, url, stop.signal);
  } finally {
    await app.stop();
  }
}

const command = new Command('npm run demo --')
  .option('--dashboard', 'leave the dashboard running')
  .option('--gitea', 'review on a real Gitea, and leave it running')
  .option('--dotenv <file>', 'read the model from this file (default: .env)');
await demonstrate(command.parse().opts<Options>()).catch((error: unknown) => {
  if (!(error instanceof UsageError)) throw error;
  command.error(error.message, { exitCode: 2 });
});
