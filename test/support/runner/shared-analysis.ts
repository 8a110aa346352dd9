import { AnalysisProcess as OwnProcess } from '../../../src/analysis/process/analysis-process.js';

const shared = new OwnProcess();

/**
 * What the source gets in a test's own process. A service keeps one analysis process for all its
 * reviews, and so do the hundreds of engines that a worker's tests make. It ends with the worker.
 */
export class AnalysisProcess {
  readonly run = shared.run.bind(shared);

  close(): Promise<void> {
    return Promise.resolve();
  }
}
