import type { StandInPull, StandInRepository } from '../../test/stand-ins/github/index.js';
import type { ModelCall, Reply } from '../../test/stand-ins/model/index.js';
import { Deployment, type DeploymentOptions } from '../../test/support/deployment.js';
import { fault, source } from '../../test/support/planted.js';

// A TypeScript codebase in which each file calls the one before it. A file has 110 lines, and a change to it
// edits two functions and adds a third.

const FUNCTIONS = 12;

/** Nothing is left out for its cost, and no call waits for another. */
export const UNCAPPED = {
  budget: { tokens_per_review: 1_000_000_000 },
  calls: { max_in_flight: 1000 },
};

export function pathOf(file: number): string {
  return `src/area${Math.floor(file / 10)}/part${file}.ts`;
}

/**
 * With an `edition`, the file as a change leaves it. No two editions are alike, and nor are the files of two
 * `variant`s, so that what is cached for one repository does not serve another.
 */
export function fileText(file: number, edition?: number, variant = 0): string {
  const helper = file > 0 ? `total${file - 1}x0(rest)` : 'rest.length';
  const functions = Array.from({ length: FUNCTIONS + (edition ? 1 : 0) }, (_, index) => [
    `export function total${file}x${index}(prices: number[], rest: number[] = []): number {`,
    `  let sum = ${helper};`,
    '  for (const price of prices) {',
    `    if (price > ${edition && index % 6 === 0 ? edition : 0}) sum += price * ${index + 1};`,
    '  }',
    '  const rounded = Math.round(sum * 100) / 100;',
    `  return Math.max(${variant}, rounded);`,
    '}',
    '',
  ]);
  const from = `../area${Math.floor((file - 1) / 10)}/part${file - 1}.js`;
  return source(file > 0 ? [`import { total${file - 1}x0 } from '${from}';`, ''] : [], ...functions);
}

export function codebase(files: number, edition?: number, variant?: number): Record<string, string> {
  return Object.fromEntries(
    Array.from({ length: files }, (_, file) => [pathOf(file), fileText(file, edition, variant)]),
  );
}

/** A change to the first `files` files, with one fault for the scripted model. */
export function change(
  files: number,
  edition: number,
  severity: string,
  variant?: number,
): Record<string, string> {
  return {
    ...codebase(files, edition, variant),
    [pathOf(0)]: fileText(0, edition, variant) + source(fault({ name: `n${edition}`, severity })),
  };
}

export function openChange(
  repository: StandInRepository,
  files: number,
  edition: number,
  severity: string,
  variant?: number,
): Promise<StandInPull> {
  return repository.openPull({ files: change(files, edition, severity, variant) });
}

/** A figure of reviews that did not happen would be worthless. */
export function demandReviewed(pulls: readonly StandInPull[]): void {
  const wrong = pulls.find(
    (pull) => !pull.summaries()[0]?.body.startsWith('**diffjury: 1 finding') || pull.reviews.length !== 1,
  );
  if (wrong) throw new Error(`A review went wrong:\n${wrong.summaries()[0]?.body}`);
}

export async function withDeployment<Result>(
  script: (call: ModelCall) => Reply,
  options: DeploymentOptions,
  work: (app: Deployment) => Promise<Result>,
): Promise<Result> {
  const app = await Deployment.create({ script, ...options });
  return work(app).finally(() => app.stop());
}
