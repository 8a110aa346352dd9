import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { planLaunch } from '../../src/agent/mcp/launch.js';
import { readEngineSettings } from '../../src/config/engine-settings.js';
import type { McpServers } from '../../src/config/mcp-servers.js';
import { Variables } from '../../src/config/variables.js';
import type { Environment } from '../../src/git/git.js';

const folder = mkdtempSync(join(tmpdir(), 'diffjury-operator-'));
afterAll(() => rmSync(folder, { recursive: true }));

const EXAMPLE = `mcp_servers:
  git: { command: uvx, args: [mcp-server-git, --repository, "\${repository}"], tools: [git_log, git_show] }
  tracker: { url: "https://tracker.example/mcp", headers: { Authorization: "Bearer \${env:TRACKER_TOKEN}" }, tools: [get_issue], repositories: ["acme/*"] }
`;

function read(yaml: string, env: Environment = {}): McpServers {
  const DIFFJURY_CONFIG = join(folder, 'operator.yml');
  writeFileSync(DIFFJURY_CONFIG, yaml);
  const variables = new Variables({ ...env, DIFFJURY_CONFIG });
  const { operator } = readEngineSettings(variables, false);
  variables.check();
  return operator.mcp_servers;
}

test('placeholders are filled in, and a value is taken as it is', () => {
  const env = { TRACKER_TOKEN: 'a$&b${repository}' };
  expect(
    Object.values(read(EXAMPLE, env)).map((server) => planLaunch(server, env, '/copy').address),
  ).toMatchObject([
    { command: 'uvx', args: ['mcp-server-git', '--repository', '/copy'] },
    { url: 'https://tracker.example/mcp', headers: { Authorization: 'Bearer a$&b${repository}' } },
  ]);
});

test.each([undefined, ''])('a variable that is %j stops the start', (TRACKER_TOKEN) => {
  expect(() => read(EXAMPLE, { TRACKER_TOKEN })).toThrow(
    'TRACKER_TOKEN is not set. The MCP server "tracker" is given it as ${env:TRACKER_TOKEN}.',
  );
});

test('a file as people type it is read', () => {
  const yaml =
    '\uFEFFMCP-Servers:\r\n  s:\r\n    Command: run\r\n    args: [--port, 8080]\r\n    env:\r\n    tools: one\r\n';
  expect(read(yaml)).toMatchObject({ s: { command: 'run', args: ['--port', '8080'], tools: ['one'] } });
  expect(read('mcp_servers:\n')).toEqual({});
});

test.each([
  ['{ tools: [a] }', 'line 2: mcp_servers.s: needs either a command or a url'],
  ['{ command: a, url: "http://localhost", tools: [a] }', 'needs either a command or a url'],
  ['{ command: a }', 'list the tools that reviewers may call'],
  ['{ command: a, tools: ["*"] }', 'name each tool in full'],
  ['{ command: a, tool: [a] }', 'line 2: unknown key "tool"'],
  ['{ command: a, headers: { A: b }, tools: [a] }', 'headers: does not go with a command'],
  [
    '{ command: a, env: { A: "${TOKEN}" }, tools: [a] }',
    'only ${env:NAME} and ${repository} can be filled in',
  ],
  ['{ command: "${repository}/serve", tools: [a] }', 'cannot be a program from the repository under review'],
  ['{ url: "http://localhost/${repository}", tools: [a] }', 'needs a command and not a url'],
  ['{ url: tracker.example/mcp, tools: [a] }', 'mcp_servers.s.url must be an address such as'],
  ['{ command: a, analyzers: { tool: a, arguments: { b: "in ${paths}" } } }', 'as a whole value'],
])('%s is refused', (server, message) => {
  expect(() => read(`mcp_servers:\n  s: ${server}\n`)).toThrow(message);
});
