import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { reportSchema } from '../api/report-schema.js';
import { digest } from '../domain/digest.js';
import { describeError, UsageError } from '../domain/errors.js';
import { saveText } from '../eval/saved.js';
import type { ChangeReview } from './result.js';

const places = z.array(z.object({ file_path: z.string(), line_start: z.int(), line_end: z.int() }));
const savedSchema = reportSchema
  .pick({ status: true, findings: true, notes: true, notices: true, usage: true })
  .extend({ flagged: z.array(places), written: places });

/** The reviews that earlier runs made with the same settings, a file for each commit. */
export class SavedReviews {
  private readonly directory: string;

  constructor(dataDir: string, settings: object) {
    this.directory = join(dataDir, 'replays', digest(settings, 16));
    try {
      // Findings quote code.
      mkdirSync(this.directory, { recursive: true, mode: 0o700 });
    } catch (error) {
      throw new UsageError(
        `Reviews cannot be saved in ${dataDir} (${describeError(error)}). Set DIFFJURY_DATA_DIR to another folder.`,
      );
    }
  }

  load(sha: string): ChangeReview | undefined {
    const path = this.locate(sha);
    if (!existsSync(path)) return undefined;
    try {
      return savedSchema.parse(JSON.parse(readFileSync(path, 'utf8')));
    } catch {
      throw new UsageError(`${path} is not a saved review. Delete it, or pass --fresh.`);
    }
  }

  save(sha: string, review: ChangeReview): void {
    saveText(this.locate(sha), JSON.stringify(review));
  }

  private locate(sha: string): string {
    return join(this.directory, `${sha}.json`);
  }
}
