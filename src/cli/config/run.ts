import { type EngineSettings, readEngineSettings } from '../../config/engine-settings.js';
import { findConfigPaths } from '../../config/load-config.js';
import type { Policy } from '../../config/policy.js';
import type { ResolvedConfig } from '../../config/resolve-config.js';
import { Variables, withDotenv } from '../../config/variables.js';
import { UsageError } from '../../domain/errors.js';
import type { Snapshot } from '../../domain/snapshot.js';
import type { Environment } from '../../git/git.js';
import { openLocalChange } from '../../git/local.js';
import { parseRepositoryAddress, type RepositoryTarget } from '../../hosts/address.js';
import { withRetries } from '../../hosts/retry.js';
import { fetchSettings } from '../../pull/settings.js';
import { loadLocalConfig } from '../../review/local.js';
import { type Context, EXIT } from '../context.js';
import type { ConfigOptions } from './options.js';
import { WRITERS } from './output.js';

const NOT_YET =
  'The settings file in the working tree is not the one shown. It holds once it is on the default branch; after committing it, see it with --base HEAD.';

export async function runConfig(
  address: string | undefined,
  options: ConfigOptions,
  context: Context,
): Promise<number> {
  if (address !== undefined && (options.repo || options.base))
    throw new UsageError(
      'An address names the repository and its default branch. Leave out --repo and --base.',
    );
  const variables = new Variables(withDotenv(context.env, options.dotenv));
  const settings = readEngineSettings(variables, false);
  variables.check();

  const resolved = await (address === undefined
    ? readLocal(options, settings, context.env)
    : readHosted(parseRepositoryAddress(address, variables), settings.operator.policy, context.signal));
  context.stdout.write(WRITERS[options.format](settings.operator.shadow ? inShadow(resolved) : resolved));
  return EXIT.done;
}

/** The operator's own key, which holds over the files and the policy alike. */
function inShadow({ config, origins, notices }: ResolvedConfig): ResolvedConfig {
  return { config: { ...config, shadow: true }, origins: { ...origins, shadow: ['operator'] }, notices };
}

function readHosted(target: RepositoryTarget, policy: Policy, signal: AbortSignal): Promise<ResolvedConfig> {
  const { server } = target;
  return withRetries(target, signal, async () =>
    fetchSettings({ repository: await server.findRepository(server, target.repository), policy }),
  );
}

async function readLocal(
  { repo = '.', base }: ConfigOptions,
  { operator, ownersFile }: EngineSettings,
  env: Environment,
): Promise<ResolvedConfig> {
  const change = await openLocalChange({ repo, base }, env);
  try {
    const { policy: defaultBranch, head } = change.comparison;
    const resolved = await loadLocalConfig(defaultBranch, { policy: operator.policy, ownersFile });
    const isEdited = (await listBlobs(defaultBranch)) !== (await listBlobs(head));
    return { ...resolved, notices: [...resolved.notices, ...(isEdited ? [NOT_YET] : [])] };
  } finally {
    await change.close();
  }
}

async function listBlobs(snapshot: Snapshot): Promise<string> {
  const entries = await snapshot.entries();
  return (await findConfigPaths(snapshot)).map((path) => entries.get(path)?.blob).join();
}
