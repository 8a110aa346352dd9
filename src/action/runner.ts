import * as core from '@actions/core';
import { messageOf } from '../domain/errors.js';

export type Level = 'error' | 'warning' | 'notice';

/** What a step can tell the runner. The log is read for commands, so users' text goes there only by `annotate`. */
export class Runner {
  annotate(level: Level, message: string, properties?: core.AnnotationProperties): void {
    core[level](message, { title: 'diffjury', ...properties });
  }

  setOutputs(outputs: Record<string, string | number | boolean>): void {
    for (const [name, value] of Object.entries(outputs)) core.setOutput(name, value);
  }

  /** Not every runner has job summaries, and the review is still worth posting there. */
  async addSummary(markdown: string): Promise<void> {
    const writing = core.summary.addRaw(markdown, true).write();
    await writing.catch((error: unknown) => this.annotate('warning', `No job summary: ${messageOf(error)}`));
  }
}
