import { isolatedGitEnv } from './repository.js';
import { runGit } from './run-git.js';

const SETTINGS = [
  'uploadpack.allowAnySHA1InWant=true',
  'uploadpack.allowFilter=true',
  'http.receivepack=false',
];

/** Answers a fetch from the repository at `gitDir`. `service` is the end of the path, such as `/info/refs`. */
export async function answerFetch(
  gitDir: string,
  service: string | undefined,
  request: Request,
): Promise<Response> {
  const output = await runGit([...SETTINGS.flatMap((setting) => ['-c', setting]), 'http-backend'], {
    env: {
      ...isolatedGitEnv(),
      GIT_PROJECT_ROOT: gitDir,
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROTOCOL: request.headers.get('git-protocol') ?? '',
      PATH_INFO: service,
      QUERY_STRING: new URL(request.url).search.slice(1),
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers.get('content-type') ?? '',
      HTTP_CONTENT_ENCODING: request.headers.get('content-encoding') ?? '',
    },
    input: request.method === 'GET' ? undefined : new Uint8Array(await request.arrayBuffer()),
    // A refusal, such as that of an unknown SHA, is in the output.
    accepts: () => true,
  });
  return cgiResponse(output);
}

function cgiResponse(output: Buffer): Response {
  const end = output.indexOf('\r\n\r\n');
  const headers = new Headers();
  for (const [, name = '', value = ''] of output.toString('latin1', 0, end).matchAll(/^([\w-]+): (.*)$/gm)) {
    headers.set(name, value);
  }
  const status = Number.parseInt(headers.get('status') ?? '200');
  return new Response(output.subarray(end + 4), { status, headers });
}
