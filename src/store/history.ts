import { deflateSync, inflateSync } from 'node:zlib';
import type { Review } from '../domain/report.js';
import type { CountedReview } from '../pull/learning/counter.js';
import { markStale } from './daily/marks.js';
import { readByScore } from './read-by-score.js';
import type { RepositorySpace, Write } from './repository-space.js';
import { horizonFor, secondsFor } from './retention.js';

/** One finished review, in brief. */
export interface ReviewRow extends CountedReview {
  generation: number;
  title: string;
  findings: number;
}

/** What an earlier release stored has no notes. */
export type ReviewDetails = Omit<Review, 'notes'> & Partial<Pick<Review, 'notes'>> & { row: ReviewRow };

/** One repository's finished reviews. */
export class History {
  constructor(private readonly space: RepositorySpace) {}

  /** The oldest first. Times are in milliseconds, and `until` is left out. */
  async rows(since = 0, until = Infinity): Promise<ReviewRow[]> {
    const rows: ReviewRow[] = [];
    for await (const batch of readByScore(this.space.redis, this.space.key('reviews'), since, until))
      rows.push(...batch.map((json) => JSON.parse(json) as ReviewRow));
    return rows;
  }

  count(since: number, until: number): Promise<number> {
    return this.space.redis.zcount(this.space.key('reviews'), since, `(${until}`);
  }

  async hasDetails(pull: number, generation: number): Promise<boolean> {
    return (await this.space.redis.exists(this.detailsKey(pull, generation))) === 1;
  }

  /** The findings and the trace, which are not kept as long as the row. */
  async details(pull: number, generation: number): Promise<ReviewDetails | undefined> {
    const packed = await this.space.redis.get(this.detailsKey(pull, generation));
    return packed
      ? (JSON.parse(inflateSync(Buffer.from(packed, 'base64')).toString()) as ReviewDetails)
      : undefined;
  }

  writesFor(row: ReviewRow, review: Review): Write[] {
    const rows = this.space.key('reviews');
    // Details are most of what is stored, and they shrink to about a fifth.
    const packed = deflateSync(JSON.stringify({ ...review, row })).toString('base64');
    return [
      ['ZADD', rows, row.at, JSON.stringify(row)],
      ['ZREMRANGEBYSCORE', rows, '-inf', horizonFor('reviewHistory')],
      ['EXPIRE', rows, secondsFor('reviewHistory')],
      ['SET', this.detailsKey(row.pull, row.generation), packed, 'EX', secondsFor('reviewDetails')],
      ...markStale(row.at, this.space.scope),
    ];
  }

  private detailsKey(pull: number, generation: number): string {
    return this.space.key(`review:${pull}-${generation}`);
  }
}
