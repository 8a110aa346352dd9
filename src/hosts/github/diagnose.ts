import { z } from 'zod';
import { describeCause } from '../../analysis/secrets/masked-errors.js';
import { type Diagnosis, fail, ok, warn } from '../../domain/diagnosis.js';
import { hasStatus } from '../../domain/errors.js';
import { plural } from '../../domain/text.js';
import { type GitHubApp, WEBHOOK_PATH } from './app.js';
import { listFailedDeliveries } from './deliveries.js';
import { readAppDefinition } from './registration/manifest.js';

const permissionsSchema = z.record(z.string(), z.string());
const neededSchema = z.object({
  default_permissions: permissionsSchema,
  default_events: z.array(z.string()),
});
const appSchema = z.object({ slug: z.string(), permissions: permissionsSchema, events: z.array(z.string()) });

const WHERE = "under Permissions & events on the App's settings page";

/** What is lost without each event that an App can do without. One that was registered earlier lacks them. */
const OPTIONAL_EVENTS = new Map([
  ['pull_request_review', 'A mention in the text of a review gets no answer.'],
  ['pull_request_review_thread', 'A thread that is resolved by hand is not noticed until the next push.'],
]);

export async function diagnoseApp(app: GitHubApp): Promise<Diagnosis[]> {
  const octokit = await app.asApp();
  let actual: z.output<typeof appSchema>;
  try {
    actual = appSchema.parse((await octokit.rest.apps.getAuthenticated()).data);
  } catch (error) {
    const fix = hasStatus(error, 401)
      ? "Check that APP_ID and the private key are the same App's, and that this machine's clock is right."
      : 'Check GITHUB_API_URL, APP_ID and the network.';
    return [fail(`GitHub did not accept the App (${describeCause(error)}). ${fix}`)];
  }

  const needed = neededSchema.parse(await readAppDefinition());
  const permissions = Object.entries(needed.default_permissions)
    .filter(([name, level]) => ![level, 'write'].includes(actual.permissions[name] ?? ''))
    .map(([name, level]) => `${name}: ${level}`);
  // GitHub sends the check events to every App that may write checks.
  const events = needed.default_events.filter(
    (name) => !name.startsWith('check_') && !actual.events.includes(name),
  );
  const { data: installations } = await octokit.rest.apps.listInstallations({ per_page: 1 });
  return [
    ok(`The key is that of ${actual.slug}.`),
    permissions.length > 0
      ? fail(
          `It lacks permissions. Grant ${permissions.join(', ')} ${WHERE}, and accept them in each installation.`,
        )
      : ok('It has the permissions that it needs.'),
    ...diagnoseEvents(events),
    ...(installations.length > 0
      ? []
      : [warn('It is not installed anywhere. Choose Install App on its settings page.')]),
    await checkDeliveries(app),
  ];
}

function diagnoseEvents(missing: readonly string[]): Diagnosis[] {
  const needed = missing.filter((name) => !OPTIONAL_EVENTS.has(name));
  return [
    needed.length > 0
      ? fail(`It misses events. Subscribe to ${needed.join(', ')} ${WHERE}.`)
      : ok('It gets the events that it needs.'),
    ...[...OPTIONAL_EVENTS]
      .filter(([name]) => missing.includes(name))
      .map(([name, loss]) => warn(`${loss} Subscribe to ${name} ${WHERE}.`)),
  ];
}

async function checkDeliveries(app: GitHubApp): Promise<Diagnosis> {
  const failed = await listFailedDeliveries(app);
  const last = failed.at(-1);
  if (!last) return ok('No webhook has failed in three days.');
  const fixes: Record<number, string> = {
    400: "Make WEBHOOK_SECRET the same as the secret on the App's settings page.",
    404: `Make the App's webhook URL end in ${WEBHOOK_PATH}.`,
    500: 'Look for a Redis outage in the log.',
  };
  const fix = fixes[last.status_code] ?? "Check that GitHub can reach the App's webhook URL.";
  return warn(
    `${plural(failed.length, 'webhook')} failed in three days, the last at ${last.delivered_at} (${last.status}). ${fix} The service asks for them again by itself.`,
  );
}
