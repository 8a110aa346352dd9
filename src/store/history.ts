import { deflateSync, inflateSync } from 'node:zlib';
import type { Review } from '../domain/report.js';
import type { RepositorySpace, Write } from './repository-space.js';
import { horizonFor, MOST, secondsFor } from './retention.js';

/** One finished review, in brief. */
export interface ReviewRow extends Pick<Review, 'status' | 'head' | 'usage'> {
  pull: number;
  generation: number;
  title: string;
  /** When it finished, in milliseconds. */
  at: number;
  /** From the webhook to the result. */
  ms: number;
  findings: number;
}

/** What an earlier release stored has no notes. */
export type ReviewDetails = Omit<Review, 'notes'> & Partial<Pick<Review, 'notes'>> & { row: ReviewRow };

/** One repository's finished reviews. */
export class History {
  constructor(private readonly space: RepositorySpace) {}

  /** The newest first. */
  async rows(since = 0): Promise<ReviewRow[]> {
    const rows = await this.space.redis.zrevrangebyscore(this.space.key('reviews'), '+inf', since);
    return rows.map((json) => JSON.parse(json) as ReviewRow);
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
      ['ZREMRANGEBYRANK', rows, 0, -MOST.reviews - 1],
      ['EXPIRE', rows, secondsFor('reviewHistory')],
      ['SET', this.detailsKey(row.pull, row.generation), packed, 'EX', secondsFor('reviewDetails')],
    ];
  }

  private detailsKey(pull: number, generation: number): string {
    return this.space.key(`review:${pull}-${generation}`);
  }
}
