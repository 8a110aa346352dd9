import { type McpServerConfig, type McpServers, needsCheckout } from '../../config/mcp-servers.js';
import { describeError } from '../../domain/errors.js';
import type { ExternalSubject, ExternalTools } from '../../domain/external-tools.js';
import { globMatcher } from '../../domain/globs.js';
import type { Logger } from '../../domain/logger.js';
import type { Comparison } from '../../domain/snapshot.js';
import type { Environment } from '../../git/git.js';
import { planLaunch } from './launch.js';
import { ServerFailure } from './server-failure.js';
import { type Lease, ServerSession } from './server-session.js';
import { PAUSES, Supervisor } from './supervisor.js';
import { toolAnalyzer } from './tool-analyzer.js';

/** The operator's MCP servers. Reviews share one connection to each, unless it is given `${repository}`. */
export function createExternalTools(
  servers: McpServers,
  env: Environment,
  log: Logger,
  pauses = PAUSES,
): ExternalTools {
  const shared = new Map<string, Supervisor>();
  const unreleased = new Set<ServerSession>();
  const supervise = (name: string, server: McpServerConfig, checkout?: string): Supervisor =>
    new Supervisor(planLaunch(server, env, checkout), log.child({ mcp_server: name }), pauses);

  const acquire = async (name: string, server: McpServerConfig, comparison: Comparison): Promise<Lease> => {
    if (!needsCheckout(server)) {
      const supervisor = shared.get(name) ?? supervise(name, server);
      shared.set(name, supervisor);
      return { supervisor, release: () => Promise.resolve() };
    }
    const checkout = await comparison.checkOut().catch((error: unknown) => {
      log.warn({ mcp_server: name, cause: describeError(error) }, 'The checkout for an MCP server failed');
      throw new ServerFailure('unreachable', 'the repository could not be checked out for it');
    });
    const supervisor = supervise(name, server, checkout.directory);
    return { supervisor, release: () => supervisor.close().then(() => checkout.remove()) };
  };
  const release = async (sessions: readonly ServerSession[]): Promise<void> => {
    await Promise.all(sessions.map((session) => session.close()));
    for (const session of sessions) unreleased.delete(session);
  };

  return {
    open(subject) {
      const sessions = Object.entries(servers)
        .filter(([, server]) => serves(server, subject))
        .map(
          ([name, server]) =>
            new ServerSession(name, server, () => acquire(name, server, subject.comparison)),
        );
      for (const session of sessions) unreleased.add(session);
      return {
        toolsFor: async (role, notice) =>
          (
            await Promise.all(sessions.map((session) => session.toolsFor(role, notice, subject.hidesPaths)))
          ).flat(),
        analyzers: sessions.flatMap((session) =>
          session.config.analyzers.map((config) => toolAnalyzer(session, config, subject.comparison.head)),
        ),
        close: () => release(sessions),
      };
    },
    async close() {
      await Promise.all([release([...unreleased]), ...[...shared.values()].map((each) => each.close())]);
    },
  };
}

function serves(server: McpServerConfig, { repository, outsider }: ExternalSubject): boolean {
  if (outsider && !server.outsiders) return false;
  if (!server.repositories) return true;
  // Anchored, so that `acme` names an owner, and not anybody's repository of that name.
  const patterns = server.repositories.map((pattern) => pattern.replace(/^(!?)\/?/, '$1/'));
  return repository !== undefined && globMatcher(patterns)(repository);
}
