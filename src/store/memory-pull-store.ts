import { type Memory, NO_MEMORY } from '../pull/learning/lessons.js';
import type { PullStore, RecordEdit } from '../pull/ports/store.js';
import type { PullRecord } from '../pull/record.js';

/** A record that lasts as long as its process. It knows of no other pull request. */
export class MemoryPullStore implements PullStore {
  private record?: PullRecord;

  load(): Promise<PullRecord | undefined> {
    return Promise.resolve(structuredClone(this.record));
  }

  change(edit: RecordEdit, blank?: PullRecord): Promise<PullRecord | undefined> {
    return this.note((record) => {
      edit(record);
      record.changes += 1;
    }, blank);
  }

  note(edit: RecordEdit, blank?: PullRecord): Promise<PullRecord | undefined> {
    this.record ??= blank;
    if (this.record) edit(this.record);
    return this.load();
  }

  loadMemory(): Promise<Memory> {
    return Promise.resolve(NO_MEMORY);
  }

  listRecordsAt(): Promise<ReadonlyMap<number, PullRecord>> {
    return Promise.resolve(new Map());
  }
}
