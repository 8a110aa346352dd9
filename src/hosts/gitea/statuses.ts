import { z } from 'zod';
import { clip, oneLine } from '../../domain/text.js';
import type { CheckId, Checks, RequestOptions } from '../../pull/ports/host.js';
import type { CheckState } from '../../render/check.js';
import { noneOn } from '../http-status.js';
import type { GiteaClient } from './client.js';

const CONTEXT = 'diffjury';
const LONGEST_DESCRIPTION = 140;

const statusSchema = z.object({
  id: z.number(),
  context: z.string(),
  status: z.string(),
  description: z.string(),
  target_url: z.string(),
});
type Status = z.output<typeof statusSchema>;

/** A commit shows the newest status of each context, and a status cannot be edited. */
export class CommitStatuses implements Checks {
  readonly isOnePerCommit = true;

  constructor(
    private readonly client: GiteaClient,
    private readonly at: string,
    private readonly pullsUrl: string,
    private readonly options: RequestOptions,
  ) {}

  async ensure(check: CheckId, state: CheckState): Promise<undefined> {
    await this.replace(await this.findShown(check), check, state);
  }

  /** It leaves alone the status of another pull request on the same commit. */
  async update(check: CheckId, state: CheckState): Promise<void> {
    const shown = await this.findShown(check).catch(noneOn(404));
    // The repository may have been renamed since.
    if (shown?.target_url.endsWith(`/pulls/${parseInt(check.externalId)}`))
      await this.replace(shown, check, state);
  }

  private async findShown({ head }: CheckId): Promise<Status | undefined> {
    const statuses = await this.client.getPages(`${this.at}/commits/${head}/statuses`, statusSchema);
    return statuses.filter(({ context }) => context === CONTEXT).sort((a, b) => b.id - a.id)[0];
  }

  private async replace(shown: Status | undefined, check: CheckId, wanted: CheckState): Promise<void> {
    const state = chooseState(wanted);
    const description = clip(oneLine(wanted.title), LONGEST_DESCRIPTION);
    const target_url = `${this.pullsUrl}${parseInt(check.externalId)}`;
    if (shown?.status === state && shown.description === description && shown.target_url === target_url)
      return;
    await this.options.beforeCreating?.();
    const status = { context: CONTEXT, state, description, target_url };
    await this.client.write('POST', `${this.at}/statuses/${check.head}`, status);
  }
}

/** Gitea counts `warning` as a pass, and only its newest versions have `skipped`. */
export function chooseState({ conclusion, isIncomplete }: CheckState): string {
  if (!conclusion) return 'pending';
  if (conclusion === 'failure') return 'failure';
  return conclusion === 'cancelled' || isIncomplete ? 'error' : 'success';
}
