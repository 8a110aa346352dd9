import { resolve } from 'node:path';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { readEngineSettings } from '../config/engine-settings.js';
import { Variables } from '../config/variables.js';
import { describeError } from '../domain/errors.js';
import type { Logger } from '../domain/logger.js';
import type { Environment } from '../git/git.js';
import { LocalRefs } from '../git/local-refs.js';
import { createEngine } from '../review/create-engine.js';
import { RememberingAgent } from './remembering-agent.js';
import { createServer } from './server.js';

export interface ServeOptions {
  repo: string;
  model: boolean;
  env: Environment;
  /** Must not write to stdout, which carries the protocol. */
  log: Logger;
  signal: AbortSignal;
}

/** Serves one client on this process's stdin and stdout, until it hangs up or `signal` aborts. */
export async function serveMcp({ repo, model, env, log, signal }: ServeOptions): Promise<void> {
  const variables = new Variables(env);
  const settings = readEngineSettings(variables, model);
  variables.check();
  // A wrong folder is named at the start, and not by each call.
  await LocalRefs.open(repo, env);

  const engine = await createEngine(settings, env, log);
  const agent = engine.agent && new RememberingAgent(engine.agent);
  const server = createServer({ repo: resolve(repo), env, engine: { ...engine, agent } }, log);
  server.server.onerror = (error) =>
    log.warn({ cause: describeError(error) }, 'A message could not be handled');
  try {
    await server.connect(new StdioServerTransport());
    await new Promise<void>((end) => {
      // The transport does not notice the end of its input.
      process.stdin.once('end', end);
      server.server.onclose = end;
      signal.addEventListener('abort', () => end());
      if (signal.aborted) end();
    });
  } finally {
    // This aborts the calls in flight.
    await server.close();
    await engine.close();
  }
}
