import type { AnalysisProcess } from './analysis-process.js';

const [PATH, LINE] = ['sample.ts', 'export const a = b(c);'];

/**
 * Starts the process, and has it load what most changes need. It never rejects: what fails here fails again in
 * a review, and is reported there.
 */
export async function warmUp(analysis: Pick<AnalysisProcess, 'run'>): Promise<void> {
  await Promise.allSettled([
    analysis.run('rules', { path: PATH, base: [], head: [LINE], edits: [] }),
    analysis.run('outline', { path: PATH, text: LINE }),
  ]);
}
