import { pino } from 'pino';
import { readEngineSettings } from '../../../src/config/engine-settings.js';
import { operatorConfigSchema } from '../../../src/config/operator.js';
import { Variables } from '../../../src/config/variables.js';
import type { Review } from '../../../src/domain/report.js';
import type { Comparison } from '../../../src/domain/snapshot.js';
import type { Environment } from '../../../src/git/git.js';
import { createEngine } from '../../../src/review/create-engine.js';
import { reviewInProcess } from '../../../src/review/in-process.js';
import { loadLocalConfig } from '../../../src/review/local.js';

/** A whole review with these MCP servers, and none of the built-in analyzers. `env` may name a model. */
export async function reviewWith(
  servers: object,
  comparison: Comparison,
  env: Environment = {},
): Promise<Review> {
  const { endpoint } = readEngineSettings(new Variables(env), true);
  const operator = operatorConfigSchema.parse({ mcp_servers: servers });
  const engine = await createEngine({ endpoint, operator }, env, pino({ level: 'silent' }));
  const assignment = {
    ...(await loadLocalConfig(comparison.policy, engine)),
    repository: 'acme/shop',
    intent: { title: '', description: '', issues: [] },
    lessons: [],
    outsider: false,
  };
  try {
    return (await reviewInProcess(comparison, assignment, { ...engine, analyzers: [] })).review;
  } finally {
    await engine.close();
  }
}
