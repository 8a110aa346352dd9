import { readEngineSettings } from '../../config/engine-settings.js';
import { listSettingWarnings } from '../../config/setting-warnings.js';
import { Variables, withDotenv } from '../../config/variables.js';
import type { Environment } from '../../git/git.js';
import type { ModelState } from '../../hosts/github/registration/pages.js';
import { listUnservedHosts, readServedHosts } from '../../hosts/registry.js';
import { serve, type ServeOptions } from '../../service/serve.js';
import { readServiceSettings, type Role, type ServiceSettings } from '../../service/settings.js';
import { type Context, DEFAULT_DOTENV, EXIT, logTo } from '../context.js';
import { tuneV8ForService } from './tune-v8.js';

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
  const first = new Variables(given);
  const warnings = listSettingWarnings(context.env, flags.dotenv, DEFAULT_DOTENV);
  for (const warning of [...warnings, ...listUnservedHosts(first)]) logTo(context.stderr).warn({}, warning);
  const isNew = flags.role === 'all' && readServedHosts(first).length === 0;
  const env = isNew ? await offerApp(flags, first, context) : given;

  const variables = new Variables(env);
  const settings = readServiceSettings(variables, flags.role, flags.model);
  const hosts = readServedHosts(variables).map(({ connect }) => connect);
  if (hosts.length === 0) variables.complain(NO_HOST);
  variables.check();
  tuneV8ForService();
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

/** A model is not needed yet, so that a fresh clone can begin with the App. Gives the variables to serve with. */
async function offerApp(flags: ServeFlags, variables: Variables, context: Context): Promise<Environment> {
  const { port = 0, proxyUrl: webhookUrl } = readServiceSettings(variables, 'all', false);
  const reread = (): Environment => withDotenv(context.env, flags.dotenv, DEFAULT_DOTENV);
  const readModelState = (): ModelState => {
    if (!flags.model) return 'unwanted';
    return readEngineSettings(new Variables(reread()), true).endpoint ? 'configured' : 'missing';
  };
  const { offerRegistration } = await import('../../hosts/github/registration/offer.js');
  const saved = await offerRegistration(
    variables,
    { dotenvPath: flags.dotenv ?? DEFAULT_DOTENV, port, webhookUrl, readModelState, signal: context.signal },
    context.stderr,
  );
  return { ...reread(), ...saved };
}
