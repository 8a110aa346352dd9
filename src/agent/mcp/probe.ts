import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type McpServerConfig, needsCheckout } from '../../config/mcp-servers.js';
import { plural, some } from '../../domain/text.js';
import { type Environment, Git } from '../../git/git.js';
import { type Launch, planLaunch } from './launch.js';
import { ServerFailure } from './server-failure.js';
import { missingFrom } from './server-session.js';

export interface ServerProbe {
  ok: boolean;
  /** What was found. If something is wrong, it names the fix. */
  message: string;
  /** All the tools that the server lists. */
  tools: string[];
  /** The tools that the operator file names, and the server does not have. */
  missing: string[];
}

const TOOLS_SHOWN = 30;

/** Connects to a server and lists its tools, but calls none. `${repository}` is an empty repository. */
export async function probeServer(
  name: string,
  server: McpServerConfig,
  env: Environment,
): Promise<ServerProbe> {
  if (!needsCheckout(server)) return probe(name, server, planLaunch(server, env));
  const directory = await realpath(await mkdtemp(join(tmpdir(), 'diffjury-probe-')));
  try {
    await Git.isolated(directory, env).bytes(['init', '--quiet', '--template='], {
      env: { GIT_DIR: join(directory, '.git') },
    });
    return await probe(name, server, planLaunch(server, env, directory));
  } finally {
    await rm(directory, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function probe(name: string, server: McpServerConfig, launch: Launch): Promise<ServerProbe> {
  const { Connection } = await import('./connection.js');
  const connection = new Connection(launch);
  try {
    await connection.start();
    const tools = connection.tools.map((tool) => tool.name);
    const wanted = [...server.tools, ...server.analyzers.map(({ tool }) => tool)];
    const missing = missingFrom(connection.tools, wanted);
    const writers = connection.tools.filter((tool) => tool.writes && server.tools.includes(tool.name));
    const warning =
      writers.length > 0
        ? ` Reviewers may call ${some(writers.map((tool) => tool.name))}, which it says can write.`
        : '';
    const message =
      missing.length > 0
        ? `It has no tool named ${some(missing)}. Mend mcp_servers.${name}; its tools are: ${some(tools, TOOLS_SHOWN) || 'none'}.`
        : `It lists ${plural(tools.length, 'tool')}; in use: ${some(wanted, TOOLS_SHOWN)}.${warning}`;
    return { ok: missing.length === 0, message, tools, missing };
  } catch (error) {
    if (!(error instanceof ServerFailure)) throw error;
    const message = `${error.message.replace(/^./, (first) => first.toUpperCase())}. ${error.advice}`.trim();
    return { ok: false, message, tools: [], missing: [] };
  } finally {
    await connection.close();
  }
}
