import { type AnnotationProperties, error, notice, setOutput, summary, warning } from '@actions/core';
import { describeError } from '../domain/errors.js';
import { forLog } from '../render/log.js';
import { visible } from '../render/markdown.js';

const ANNOTATORS = { error, warning, notice };
export type Level = keyof typeof ANNOTATORS;

/** What a step can tell the runner. The log is read for commands, so users' text goes there only by `annotate`. */
export class Runner {
  annotate(level: Level, message: string, properties: AnnotationProperties = {}): void {
    const { title = 'diffjury', file, ...lines } = properties;
    ANNOTATORS[level](forLog(message), { title: forLog(title), file: file && visible(file), ...lines });
  }

  setOutputs(outputs: Record<string, string | number | boolean>): void {
    for (const [name, value] of Object.entries(outputs)) setOutput(name, value);
  }

  /** Not every runner has job summaries, and the review is still worth posting there. */
  async addSummary(markdown: string): Promise<void> {
    const writing = summary.addRaw(markdown, true).write();
    await writing.catch((cause: unknown) =>
      this.annotate('warning', `No job summary: ${describeError(cause)}`),
    );
  }
}
