import type { Octokit } from '@octokit/rest';
import { clip } from '../../domain/text.js';
import type { CheckId, Checks } from '../../pull/ports/host.js';
import type { CheckState } from '../../render/check.js';
import { asRefusal, noneOn } from '../http-status.js';

const CHECK_NAME = 'diffjury';

/** One check run for each review. */
export class CheckRuns implements Checks {
  constructor(
    private readonly octokit: Octokit,
    private readonly at: { owner: string; repo: string },
  ) {}

  async ensure(check: CheckId, state: CheckState): Promise<number> {
    const identity = { ...this.at, name: CHECK_NAME, head_sha: check.head, external_id: check.externalId };
    return (
      (await this.update(check, state)) ??
      (await this.octokit.checks.create({ ...identity, ...toFields(state) }).catch(asRefusal)).data.id
    );
  }

  async update({ head, externalId, id: known }: CheckId, state: CheckState): Promise<number | undefined> {
    const id = known ?? (await this.listRuns(head)).find((run) => run.externalId === externalId)?.id;
    if (id === undefined) return undefined;
    const response = await this.octokit.checks
      .update({ ...this.at, check_run_id: id, ...toFields(state) })
      .catch(noneOn(404))
      .catch(asRefusal);
    return response && id;
  }

  async list(head: string): Promise<string[]> {
    return (await this.listRuns(head)).map(({ externalId }) => externalId);
  }

  private async listRuns(head: string): Promise<{ id: number; externalId: string }[]> {
    const query = { ...this.at, ref: head, check_name: CHECK_NAME, filter: 'all', per_page: 100 } as const;
    const response = await this.octokit.checks.listForRef(query).catch(noneOn(404, 422)).catch(asRefusal);
    return (response?.data.check_runs ?? []).map(({ id, external_id }) => ({
      id,
      externalId: external_id ?? '',
    }));
  }
}

function toFields({ conclusion, title, summary }: CheckState): object {
  const output = { title: clip(title, 255), summary };
  return conclusion ? { status: 'completed', conclusion, output } : { status: 'in_progress', output };
}
