import { listSettingWarnings } from '../../config/setting-warnings.js';
import { Variables, withDotenv } from '../../config/variables.js';
import type { Environment } from '../../git/git.js';
import { readGitHubUrls } from '../../hosts/github/definition.js';
import { readServedHosts } from '../../hosts/registry.js';
import { serve, type ServeOptions } from '../../service/serve.js';
import { readServiceSettings, type Role, type ServiceSettings } from '../../service/settings.js';
import { type Context, DEFAULT_DOTENV, EXIT, logTo } from '../context.js';

const NO_HOST =
  'No host is configured. Set APP_ID, PRIVATE_KEY and WEBHOOK_SECRET for a GitHub App, or the URL, token and webhook secret of another host.';

export interface ServeFlags {
  dotenv?: string;
  role: Role;
  model: boolean;
}

export async function runServe(flags: ServeFlags, context: Context): Promise<number> {
  const given = withDotenv(context.env, flags.dotenv, DEFAULT_DOTENV);
  // They come first, since a value that was cut can be why the settings are refused.
  for (const warning of listSettingWarnings(context.env, flags.dotenv, DEFAULT_DOTENV))
    logTo(context.stderr).warn({}, warning);
  const isNew = flags.role === 'all' && readServedHosts(new Variables(given)).length === 0;
  const env = isNew ? { ...given, ...(await register(flags, given, context)) } : given;

  const variables = new Variables(env);
  const settings = readServiceSettings(variables, flags.role, flags.model);
  const hosts = readServedHosts(variables).map(({ connect }) => connect);
  if (hosts.length === 0) variables.complain(NO_HOST);
  variables.check();
  await serve({
    settings,
    hosts,
    env,
    log: logTo(context.stderr, settings.logLevel),
    routes: await dashboardFor(settings),
    signal: context.signal,
  });
  // A job that outlasted the drain may still be waiting for a model, and another worker has it by now.
  setTimeout(() => process.exit(), 1000).unref();
  return EXIT.done;
}

async function dashboardFor({ role, dashboardToken }: ServiceSettings): Promise<ServeOptions['routes']> {
  if (!dashboardToken || role === 'worker') return undefined;
  const { createDashboard } = await import('../../dashboard/dashboard.js');
  return (service) => createDashboard(service, dashboardToken);
}

/** A model is not asked for yet, so that a fresh clone can begin with the App. */
async function register(
  flags: ServeFlags,
  env: Environment,
  { stderr, signal }: Context,
): Promise<Environment> {
  const variables = new Variables(env);
  const { apiUrl } = readGitHubUrls(variables);
  const { port = 0, proxyUrl } = readServiceSettings(variables, flags.role, false);
  variables.check();
  const { registerApp } = await import('../../hosts/github/registration/register-app.js');
  const dotenvPath = flags.dotenv ?? DEFAULT_DOTENV;
  const saved = await registerApp({
    apiUrl,
    dotenvPath,
    port,
    webhookUrl: proxyUrl,
    signal,
    announce: (url) =>
      void stderr.write(`No GitHub App is configured yet. To create one, open:\n\n  ${url}\n\n`),
  });
  stderr.write(`The App was created, and its credentials are in ${dotenvPath}.\n`);
  return saved;
}
