import { StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';
import { maskSecrets } from '../../analysis/secrets/mask.js';
import { describeError } from '../../domain/errors.js';
import { clip, oneLine } from '../../domain/text.js';
import type { Launch } from './launch.js';
import { type FailureKind, ServerFailure } from './server-failure.js';

const LONGEST_DETAIL = 400;

export function hasCode(error: unknown, code: number): boolean {
  return error instanceof McpError && error.code === code;
}

/** Says what an error of the SDK means, and what the operator can do about it. */
export function diagnose(error: unknown, launch: Launch, stderr: string): ServerFailure {
  const { address, timeoutMs } = launch;
  const safe = (text: string): string => oneLine(maskSecrets(launch.redact(text)));
  const output = stderr.trim() && ` It last wrote: ${safe(stderr).slice(-LONGEST_DETAIL)}`;
  const failure = (message: string, advice: string, kind: FailureKind = 'unreachable'): ServerFailure =>
    new ServerFailure(kind, message, clip(safe(advice), LONGEST_DETAIL) + output);
  const { code, cause } = error as NodeJS.ErrnoException;

  if (hasCode(error, ErrorCode.RequestTimeout)) {
    const advice = 'Check that it is an MCP server and waits for no input, or raise its timeout_seconds.';
    return failure(`it did not answer within ${timeoutMs / 1000} s`, advice, 'timeout');
  }
  if (hasCode(error, ErrorCode.ConnectionClosed))
    return failure('it stopped', 'url' in address ? 'See its logs.' : 'Run its command by hand to see why.');
  if ('command' in address && (code === 'ENOENT' || code === 'EACCES')) {
    const fix = code === 'ENOENT' ? 'Install it, or give its full path' : 'Make it executable';
    return failure(
      'it could not be started',
      `"${address.command}" cannot be run. ${fix}; its arguments go in args.`,
    );
  }
  if (error instanceof StreamableHTTPError) {
    if (error.code === 401 || error.code === 403)
      return failure('it refused the credentials', `It answered ${error.code}. Check its headers.`);
    const advice = `Check that the url is its Streamable HTTP endpoint, which often ends in /mcp. ${error.message}`;
    return failure(error.code === -1 ? 'its answer was not MCP' : `it answered HTTP ${error.code}`, advice);
  }
  if ('url' in address && cause)
    return failure(
      'it could not be reached',
      `Check its url, and that it is running (${describeError(cause)}).`,
    );
  return failure('the exchange with it failed', describeError(error));
}
