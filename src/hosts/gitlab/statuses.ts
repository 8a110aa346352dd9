import { z } from 'zod';
import { describeError, hasStatus, RetryLater } from '../../domain/errors.js';
import { linkToPull } from '../../domain/repository.js';
import { clip, oneLine } from '../../domain/text.js';
import type { CheckId, Checks } from '../../pull/ports/host.js';
import type { CheckState } from '../../render/check.js';
import { asRefusal, noneOn } from '../http-status.js';
import { FULL_PAGES } from './client.js';
import { noneIfMissing } from './errors.js';
import { identified, type MergeRequest, pipelineSchema } from './payloads.js';
import type { ProjectAccess } from './project-access.js';

const NAME = 'diffjury';
const LONGEST_DESCRIPTION = 255;
const BUSY_MS = 2000;

const statusSchema = identified.extend({
  status: z.string(),
  ref: z.string(),
  description: z.string().nullish(),
  target_url: z.string().nullish(),
  pipeline_id: z.number().optional(),
  author: identified.nullish(),
});
const parentsSchema = z.object({ parent_ids: z.array(z.string()) });

interface Commit {
  projectId: number;
  sha: string;
}

/** A status is a job in a pipeline. With none named, GitLab takes the newest of `ref`, or makes one. */
interface Place extends Commit {
  ref: string;
  pipelineId?: number;
}

interface Status {
  state: 'running' | 'success' | 'failed' | 'canceled';
  description: string;
  pull: number;
}

interface Shown extends Place {
  state: string;
  description: string;
  /** The number of the merge request that it links to. */
  pull: number;
}

/** One commit status for a merge request's head, in the pipeline that decides whether it can be merged. */
export class CommitStatuses implements Checks {
  readonly isOnePerCommit = true;

  constructor(private readonly project: ProjectAccess) {}

  /** It gives the id of a merged results pipeline, which cannot be found from the head later. */
  async ensure(check: CheckId, state: CheckState): Promise<number | undefined> {
    const { wanted, fallback, status, shown } = await this.read(check, state);
    const show = async (place: Place): Promise<Place> => {
      const there = shown.find((each) => isAt(each, place));
      if (!there || !says(there, status)) await this.post(place, status);
      return place;
    };
    const place = await show(wanted).catch((error: unknown) => {
      // The bot is seldom a member of a fork, and a Developer may not add to a protected branch's pipeline.
      if (!hasStatus(error, 403, 404)) throw error;
      return show(fallback).catch(asRefusal);
    });
    // A pipeline that began later may have taken the place of the one that was told "running".
    const left = shown.filter((each) => each.state === 'running' && !isAt(each, place));
    if (status.state !== 'running') await this.replace(left, status);
    return place.sha === check.head ? undefined : place.pipelineId;
  }

  async update(check: CheckId, state: CheckState): Promise<void> {
    const { status, shown } = await this.read(check, state);
    await this.replace(shown, status);
  }

  private async read(
    { head, externalId, id }: CheckId,
    state: CheckState,
  ): Promise<{ wanted: Place; fallback: Place; status: Status; shown: Shown[] }> {
    const { gitlab, facts } = this.project;
    const pull = parseInt(externalId);
    const status = {
      state: toState(state),
      description: clip(oneLine(state.title), LONGEST_DESCRIPTION),
      pull,
    };
    const request = await this.project.getMergeRequest(pull).catch(async (error: unknown) => {
      // A status outlives its merge request, and would keep the commit's pipeline running.
      if (hasStatus(error, 403, 404)) {
        const shown = await this.listShown({ projectId: facts.id, sha: head });
        await this.replace(
          shown.filter((each) => each.state === 'running'),
          status,
        );
      }
      throw error;
    });
    // A fork's branch name would put the status on our own branch of that name.
    const fallback = { projectId: facts.id, sha: head, ref: `refs/merge-requests/${request.iid}/head` };
    const { source_project_id: projectId, source_branch: ref } = request;
    const branch = projectId === null ? fallback : { projectId, sha: head, ref };
    const pipeline = await this.findPipeline(request, head);
    const wanted = pipeline ? toPlace(pipeline) : branch;

    const earlier =
      id === undefined ? undefined : await gitlab.Pipelines.show(facts.id, id).catch(noneIfMissing);
    const commits = [wanted, branch, fallback, ...(earlier ? [toPlace(pipelineSchema.parse(earlier))] : [])];
    const distinct = new Map(commits.map((commit) => [`${commit.projectId} ${commit.sha}`, commit]));
    const shown = await Promise.all([...distinct.values()].map((commit) => this.listShown(commit)));
    return { wanted, fallback, status, shown: shown.flat() };
  }

  /** The merge request's pipeline, if it is this head's. One for merged results runs on a merge of the head. */
  private async findPipeline(
    { iid, head_pipeline: pipeline }: MergeRequest,
    head: string,
  ): Promise<MergeRequest['head_pipeline']> {
    if (!pipeline || pipeline.sha === head) return pipeline;
    if (pipeline.ref !== `refs/merge-requests/${iid}/merge`) return undefined;
    const merge = await this.project.gitlab.Commits.show(pipeline.project_id, pipeline.sha).catch(
      noneOn(403, 404),
    );
    return merge && parentsSchema.parse(merge).parent_ids.includes(head) ? pipeline : undefined;
  }

  /** Our latest status in each of a commit's pipelines, newest first. */
  private async listShown(commit: Commit): Promise<Shown[]> {
    const { gitlab, accounts } = this.project;
    const own = await accounts.getOwn();
    const query = { name: NAME, ...FULL_PAGES };
    const listed = await gitlab.Commits.allStatuses(commit.projectId, commit.sha, query).catch(
      noneOn(403, 404),
    );
    return z
      .array(statusSchema)
      .parse(listed ?? [])
      .filter(({ author }) => author?.id === own.id)
      .sort((a, b) => b.id - a.id)
      .map(({ status, ref, description, target_url, pipeline_id }) => ({
        ...commit,
        ref,
        pipelineId: pipeline_id,
        state: status,
        description: description ?? '',
        pull: Number(target_url?.split('/').at(-1)),
      }));
  }

  /** Another merge request with the same head keeps its own. */
  private async replace(shown: readonly Shown[], status: Status): Promise<void> {
    for (const each of shown)
      if (each.pull === status.pull && !says(each, status)) await this.post(each, status).catch(asRefusal);
  }

  private async post(
    { projectId, sha, ref, pipelineId }: Place,
    { state, description, pull }: Status,
  ): Promise<void> {
    const { gitlab, facts } = this.project;
    const fields = { name: NAME, ref, pipelineId, description, targetUrl: linkToPull(facts, pull) };
    try {
      await gitlab.Commits.editStatus(projectId, sha, state, fields);
    } catch (error) {
      if (hasStatus(error, 409))
        throw new RetryLater('GitLab is writing another status of this commit', BUSY_MS);
      const isThere = new RegExp(`Cannot transition status via :\\w+ from :${state}`).test(
        describeError(error),
      );
      if (!isThere) throw error;
    }
  }
}

/** GitLab has no neutral state, and its `skipped` blocks a merge that needs a pipeline to succeed. */
function toState({ conclusion, isIncomplete }: CheckState): Status['state'] {
  if (conclusion === undefined) return 'running';
  if (conclusion === 'failure') return 'failed';
  return conclusion === 'cancelled' || isIncomplete ? 'canceled' : 'success';
}

function toPlace({ id, project_id, sha, ref }: z.output<typeof pipelineSchema>): Place {
  return { projectId: project_id, sha, ref, pipelineId: id };
}

/** An older GitLab does not list a status's pipeline. */
function isAt(shown: Place, { projectId, sha, ref, pipelineId }: Place): boolean {
  const isInAnother = pipelineId !== undefined && (shown.pipelineId ?? pipelineId) !== pipelineId;
  return shown.projectId === projectId && shown.sha === sha && shown.ref === ref && !isInAnother;
}

/** GitLab refuses a move from `running` to `running`, whatever the description. */
function says(shown: Shown, { state, description }: Status): boolean {
  return shown.state === state && (state === 'running' || shown.description === description);
}
