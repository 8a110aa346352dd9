import type { AnalysisProcess } from '../../analysis/process/analysis-process.js';
import { reviewLocalChange } from '../../api/local-review.js';
import { readEngineSettings } from '../../config/engine-settings.js';
import { Variables, withDotenv } from '../../config/variables.js';
import { decideGate } from '../../pull/gate.js';
import { createEngine } from '../../review/create-engine.js';
import { type Context, GATE_EXIT, logTo } from '../context.js';
import type { ReviewOptions } from './options.js';
import { printReview } from './output.js';
import { withProgress } from './progress.js';

export async function runReview(
  options: ReviewOptions,
  context: Context,
  analysis: AnalysisProcess,
): Promise<number> {
  const { env, stderr, signal } = context;
  const variables = new Variables(withDotenv(env, options.dotenv));
  const settings = readEngineSettings(variables, options.model);
  variables.check();

  const engine = await createEngine(settings, variables.env, logTo(stderr), analysis);
  void engine.loadProvider();
  try {
    const { repo = '.', base, head, staged, sarif } = options;
    const chosen = { fail_on: options.failOn, fail_on_risk: options.failOnRisk };
    const reviewed = await withProgress(stderr, (onProgress) =>
      reviewLocalChange(
        { repo, base, head, staged, sarif, chooseThresholds: () => chosen, signal, onProgress },
        engine,
        env,
      ),
    );
    printReview(reviewed, options, context);

    const { result, objections } = decideGate(reviewed.review, reviewed.config);
    if (result === 'failed') stderr.write(`The gate failed: ${objections.join('; ')}.\n`);
    return GATE_EXIT[result];
  } finally {
    await engine.close();
  }
}
