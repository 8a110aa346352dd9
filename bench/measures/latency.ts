import { findsPlanted } from '../../test/support/planted.js';
import { codebase, demandReviewed, openChange, UNCAPPED, withDeployment } from './codebase.js';
import type { Row } from './row.js';

const MODEL_MS = 10_000;
/** The reviewers, and then the editor. A minor finding needs no verifier. */
const CALLS_IN_A_ROW = 2;

/** Each is the first review of a new process and a new repository. */
export async function latency(): Promise<Row[]> {
  const measure = (files: number): string =>
    `Webhook to summary over ${CALLS_IN_A_ROW} model calls of ${MODEL_MS / 1000} s, ${files} files`;
  return [
    { measure: measure(10), value: await measureLatency(10), unit: '×', most: 1.05 },
    { measure: measure(100), value: await measureLatency(100), unit: '×', most: 1.2 },
  ];
}

function measureLatency(files: number): Promise<number> {
  return withDeployment(
    (call) => ({ ...findsPlanted(call), delayMs: MODEL_MS }),
    { operator: UNCAPPED },
    async (app) => {
      await app.serve();
      const pull = await openChange(await app.newRepository(codebase(2 * files)), files, 1, 'minor');
      const sentAt = Date.now();
      await app.send(pull.event('opened'));
      demandReviewed([pull]);
      const posted = app.github.requests.find(({ operationId }) => operationId === 'issues/create-comment');
      return ((posted?.time ?? NaN) - sentAt) / (CALLS_IN_A_ROW * MODEL_MS);
    },
  );
}
