import { z } from 'zod';
import { unique } from '../domain/collections.js';
import type { Environment } from '../git/git.js';
import { readNetwork } from './network.js';
import type { Variables } from './variables.js';
import { flag, oneOrMore, section, text } from './yaml-file.js';

export const REPOSITORY = '${repository}';
const VARIABLE = /\$\{env:(\w+)\}/gi;
const PLACEHOLDER = /\$\{[^}]*\}/g;

/** YAML reads an argument such as `8080` as a number. */
const template = z
  .union([z.string(), z.number(), z.boolean()], 'expected text')
  .transform(String)
  .refine(
    (value) => !value.replace(VARIABLE, '').replaceAll(REPOSITORY, '').match(PLACEHOLDER),
    'only ${env:NAME} and ${repository} can be filled in',
  );

const analyzer = section({
  tool: text,
  arguments: z
    .record(z.string(), z.json())
    .default({})
    .refine(
      (input) =>
        !JSON.stringify(input)
          .replace(/"\$\{(?:paths|files)\}"/g, '')
          .replaceAll(REPOSITORY, '')
          .match(PLACEHOLDER),
      'only ${repository}, and "${paths}" or "${files}" as a whole value, can be filled in',
    ),
  paths: oneOrMore(text).default(['**']).describe('The changed files that it is asked about.'),
});

const fields = section({
  command: template.optional().describe('The program of a server that speaks over stdio.'),
  args: oneOrMore(template).default([]),
  env: z.record(z.string(), template).default({}).describe('The variables that the program is given.'),
  url: template.optional().describe('The address of a server that speaks Streamable HTTP.'),
  headers: z.record(z.string(), template).default({}),
  tools: oneOrMore(text).default([]).describe('The only tools that reviewers are offered.'),
  analyzers: oneOrMore(analyzer).default([]).describe('Tools that run with no model.'),
  repositories: oneOrMore(text).optional().describe('The only repositories that get it, such as acme/*.'),
  reviewers: oneOrMore(text.toLowerCase()).optional().describe('The only roles that get its tools.'),
  outsiders: flag.default(false).describe('Whether pull requests by outsiders get it.'),
  timeout_seconds: z.number().positive().max(3600).default(30).describe('For its start, and for each call.'),
});

export type McpServerConfig = z.output<typeof fields>;
export type McpAnalyzerConfig = z.output<typeof analyzer>;
export type McpServers = Readonly<Record<string, McpServerConfig>>;

export const mcpServersSchema: z.ZodType<McpServers> = z.record(
  text,
  fields.superRefine((server, context) => {
    const complain = (message: string, ...path: string[]): void =>
      context.addIssue({ code: 'custom', path, message });
    if (!server.command === !server.url) return complain('needs either a command or a url');
    for (const key of server.url ? (['args', 'env'] as const) : (['headers'] as const)) {
      if (Object.keys(server[key]).length > 0)
        complain(`does not go with a ${server.url ? 'url' : 'command'}`, key);
    }
    if (server.command?.includes(REPOSITORY))
      complain('cannot be a program from the repository under review', 'command');
    else if (server.url && needsCheckout(server))
      complain('${repository} is a folder on this machine, so it needs a command and not a url');
    if (server.tools.length + server.analyzers.length === 0)
      complain('list the tools that reviewers may call, as tools: [name, ...]');
    if (server.tools.some((tool) => tool.includes('*'))) complain('name each tool in full', 'tools');
  }),
);

export function needsCheckout(server: McpServerConfig): boolean {
  return [...listTemplates(server), JSON.stringify(server.analyzers)].some((value) =>
    value.includes(REPOSITORY),
  );
}

/** The names of the environment variables that a server is given. */
export function listVariables(server: McpServerConfig): string[] {
  return listTemplateVariables(listTemplates(server).join('\n'));
}

export function listTemplateVariables(template: string): string[] {
  return unique([...template.matchAll(VARIABLE)].map(([, name = '']) => name));
}

export function fillIn(template: string, env: Environment, checkout = ''): string {
  return template
    .replaceAll(REPOSITORY, () => checkout)
    .replace(VARIABLE, (_, name: string) => env[name]?.trim() ?? '');
}

/** Complains of what can be known only once the environment is. */
export function checkServerVariables(servers: McpServers, variables: Variables): void {
  if (Object.keys(servers).length > 0) readNetwork(variables);
  for (const [name, server] of Object.entries(servers)) {
    const values = listVariables(server).map((variable) =>
      variables.required(variable, `The MCP server "${name}" is given it as \${env:${variable}}.`),
    );
    const url = server.url && values.every(Boolean) && fillIn(server.url, variables.env);
    if (url && !z.url({ protocol: /^https?$/ }).safeParse(url).success)
      variables.complain(`mcp_servers.${name}.url must be an address such as https://tracker.example/mcp.`);
  }
}

function listTemplates({ command = '', url = '', args, env, headers }: McpServerConfig): string[] {
  return [command, url, ...args, ...Object.values(env), ...Object.values(headers)];
}
