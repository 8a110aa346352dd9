import { z } from 'zod';
import { groupBy } from '../../domain/collections.js';
import type { FailedDelivery } from '../../pull/ports/host.js';
import type { GitHubApp } from './app.js';
import { ACTIONS } from './events.js';

/** GitHub keeps deliveries for three days. */
export const DELIVERY_WINDOW_MS = 3 * 24 * 3600_000;
const MOST_PAGES = 30;

const attemptSchema = z.object({
  // Ids pass 2^53, and then Octokit gives a bigint.
  id: z.union([z.number(), z.bigint()]).transform(String),
  guid: z.string(),
  delivered_at: z.string(),
  status: z.string(),
  status_code: z.number(),
  event: z.string(),
  action: z.string().nullable(),
});

type FailedAttempt = FailedDelivery & z.output<typeof attemptSchema>;

/** The last failed attempt of each webhook that we would have acted on, oldest first. It may have been made since. */
export async function listFailedDeliveries(app: GitHubApp): Promise<FailedAttempt[]> {
  const octokit = await app.asApp();
  const attempts: z.output<typeof attemptSchema>[] = [];
  let pages = 0;
  const query = { per_page: 100, status: 'failure' };
  for await (const { data } of octokit.paginate.iterator(octokit.rest.apps.listWebhookDeliveries, query)) {
    const page = z.array(attemptSchema).parse(data);
    const recent = page.filter(
      ({ delivered_at }) => Date.now() - Date.parse(delivered_at) < DELIVERY_WINDOW_MS,
    );
    attempts.push(...recent);
    if (recent.length < page.length || ++pages === MOST_PAGES) break;
  }
  // Older servers ignore the filter, and list the attempts that worked too.
  return [...groupBy(attempts, ({ guid }) => guid).values()]
    .filter((tries) => tries.every(({ status_code }) => status_code < 200 || status_code >= 300))
    .map((tries) => ({ ...tries[0], attempts: tries.length }))
    .filter(({ event, action }) => ACTIONS[event]?.includes(action ?? ''))
    .reverse();
}

export async function redeliver(app: GitHubApp, { id }: FailedDelivery): Promise<void> {
  const octokit = await app.asApp();
  await octokit.request(`POST /app/hook/deliveries/${id}/attempts`);
}
