import type { Conversation } from '../pull/ports/conversation.js';
import { listFindingComments } from '../pull/publish/inline-comments.js';
import { findSummary } from '../pull/publish/summary.js';
import { markerIn } from '../render/markers.js';
import { MemoryPullStore } from './memory-pull-store.js';
import { packState, unpackState } from './summary-state.js';

const STATE_LOST =
  'The record in the earlier summary could not be read, so earlier findings are known by their comments alone.';

/** The store of a run with no server: what the next run must know travels in the summary comment's marker. */
export class SummaryPullStore extends MemoryPullStore {
  readonly inSummary = { restore: (): Promise<string[]> => this.restore(), pack: packState };

  constructor(private readonly conversation: Conversation) {
    super();
  }

  private async restore(): Promise<string[]> {
    const summary = await findSummary(this.conversation);
    const comments = await listFindingComments(this.conversation);
    const packed = summary && markerIn(summary.body, 'summary');
    const saved = packed ? unpackState(packed) : undefined;

    // No reactions have this digest, so all are counted afresh, and one that was taken back loses its vote.
    for (const comment of comments) comment.reactions = '';
    for (const { id, findingIds, resolved, resolvedBy } of saved?.comments ?? []) {
      const comment = comments.find((each) => each.id === id);
      if (comment) Object.assign(comment, { resolved, resolvedBy });
      else comments.push({ id, findingIds, resolved, nodeId: '', body: '', deleted: true });
    }
    await this.note((record) => {
      record.summary = summary && { id: summary.id, digest: '' };
      record.findings = saved?.findings ?? [];
      record.comments = comments;
    });
    return packed && !saved ? [STATE_LOST] : [];
  }
}
