import type { Journal } from '../../src/domain/agent.js';
import type { Lesson } from '../../src/domain/lesson.js';
import { dismissalsIn, type Memory } from '../../src/pull/learning/lessons.js';
import type { LearningStore } from '../../src/pull/ports/store.js';
import type { PullRecord } from '../../src/pull/record.js';
import { MemoryPullStore } from '../../src/store/memory-pull-store.js';

/** What the pull requests of one repository share. */
export class RepositoryMemory {
  readonly stores = new Map<number, MemoryLearningStore>();
  taught: Lesson[] = [];

  async listRecords(): Promise<[number, PullRecord][]> {
    const records: [number, PullRecord][] = [];
    for (const [number, store] of this.stores) {
      const record = await store.load();
      if (record) records.push([number, record]);
    }
    return records;
  }
}

/** A `MemoryPullStore` that knows of the repository's other pull requests. It cannot forget a dismissal. */
export class MemoryLearningStore extends MemoryPullStore implements LearningStore {
  private readonly journal = new Map<string, string>();

  constructor(
    private readonly shared: RepositoryMemory,
    number: number,
  ) {
    super();
    shared.stores.set(number, this);
  }

  override async loadMemory(): Promise<Memory> {
    const records = await this.shared.listRecords();
    const dismissals = records.flatMap(([number, record]) => dismissalsIn(record, number));
    return { lessons: [...this.shared.taught, ...dismissals], useful: {} };
  }

  override async listRecordsAt(head?: string): Promise<ReadonlyMap<number, PullRecord>> {
    return new Map((await this.shared.listRecords()).filter(([, { run }]) => run?.head === head));
  }

  teach(lesson: Lesson): Promise<void> {
    this.shared.taught.push(lesson);
    return Promise.resolve();
  }

  forget(ids: readonly string[]): Promise<number> {
    const before = this.shared.taught;
    this.shared.taught = before.filter(({ id }) => !ids.includes(id));
    return Promise.resolve(before.length - this.shared.taught.length);
  }

  openJournal(commentId: number): Journal {
    return {
      recall: (key) => Promise.resolve(this.journal.get(`${commentId}:${key}`)),
      keep: (key, entry) => Promise.resolve(void this.journal.set(`${commentId}:${key}`, entry)),
    };
  }
}
