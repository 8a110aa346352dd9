import { z } from 'zod';
import { type Sieve, buildSieve } from '../../analysis/sarif/introduced.js';
import { type Intake, readSarif } from '../../analysis/sarif/read.js';
import { readingsOfPath } from '../../analysis/sarif/uris.js';
import { maskSecrets } from '../../analysis/secrets/mask.js';
import { type McpAnalyzerConfig, REPOSITORY } from '../../config/mcp-servers.js';
import type { Analyzer } from '../../domain/analyzer.js';
import { describeError, ReviewFailure } from '../../domain/errors.js';
import type { FileChange } from '../../domain/file-change.js';
import { globMatcher } from '../../domain/globs.js';
import type { Logger } from '../../domain/logger.js';
import { BUILT_IN_REVIEWERS } from '../../domain/reviewers.js';
import type { Snapshot } from '../../domain/snapshot.js';
import { clip, plural } from '../../domain/text.js';
import { findingsFormat } from '../findings-format.js';
import type { ToolResult } from './connection.js';
import { mapStrings } from './map-strings.js';
import type { ServerSession } from './server-session.js';

const LONGEST_CAUSE = 400;

/** Runs one tool of a server with no model, and keeps those of its results that the change introduced. */
export function toolAnalyzer(server: ServerSession, config: McpAnalyzerConfig, head: Snapshot): Analyzer {
  const name = `${server.name}/${config.tool}`;
  const matches = globMatcher(config.paths);
  /** A tool that scans the whole checkout is asked the same about every batch of files. */
  const answers = new Map<string, Promise<Sieve>>();
  return {
    name,
    isOutside: true,
    accepts: (file) => file.status !== 'deleted' && matches(file.path),
    async analyze(files) {
      const { supervisor, tools } = await server.reach();
      const tool = tools.find((candidate) => candidate.name === config.tool);
      if (!tool) throw new ReviewFailure('the server has no such tool');
      const input = argumentsFor(config, files, supervisor.launch.checkout);
      const ask = async (): Promise<Sieve> =>
        buildSieve(
          readIntake(name, await supervisor.call(tool, input), supervisor.log),
          await head.entries(),
        );
      const key = JSON.stringify(input);
      const answer = answers.get(key) ?? ask();
      answers.set(key, answer);
      // A failure is kept too: the supervisor has tried again already, where that is safe.
      return (await answer)(files);
    },
  };
}

function argumentsFor(
  config: McpAnalyzerConfig,
  files: readonly FileChange[],
  checkout = '',
): Record<string, unknown> {
  return mapStrings(config.arguments, (text) => {
    if (text === '${paths}') return files.map(({ path }) => path);
    if (text === '${files}')
      return files.map(({ path, head }) => ({ path, content: `${head.lines.join('\n')}\n` }));
    return text.replaceAll(REPOSITORY, () => checkout);
  });
}

/** Servers built with FastMCP wrap what is not an object as `{"result": ...}`. */
const wrapped = z.strictObject({ result: z.unknown() });

/** What a server wrote goes to the log alone, since a notice may be public. */
function readIntake(source: string, { text, structured, isError }: ToolResult, log: Logger): Intake {
  const failure = (what: string, cause: string): ReviewFailure => {
    log.warn(
      { analyzer: source, cause: clip(maskSecrets(cause), LONGEST_CAUSE) },
      `An analyzer failed: ${what}`,
    );
    return new ReviewFailure(what);
  };
  if (isError) throw failure('it reported an error', text);
  try {
    const outer: unknown = JSON.parse(structured ?? text);
    const inner = wrapped.safeParse(outer).data?.result ?? outer;
    const json: unknown = typeof inner === 'string' ? JSON.parse(inner) : inner;
    const isSarif = typeof json === 'object' && json !== null && 'runs' in json;
    return isSarif ? readSarif(JSON.stringify(json)) : readFindings(source, json);
  } catch (error) {
    throw failure('its answer is neither findings nor SARIF', describeError(error));
  }
}

function readFindings(source: string, json: unknown): Intake {
  const categories = ['correctness', ...Object.keys(BUILT_IN_REVIEWERS)] as const;
  const { claims, unreadable } = findingsFormat({ name: source, categories }).read(json);
  return {
    results: claims.map(({ file_path, line_start, line_end, quote: _unmasked, ...statement }) => ({
      statement: () => statement,
      place: { paths: readingsOfPath(file_path), first: line_start, last: line_end },
      steps: [],
      isNew: false,
    })),
    problem:
      unreadable.length > 0
        ? `${plural(unreadable.length, 'malformed finding')} could not be used`
        : undefined,
  };
}
