import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { Tracker, TRACKER_TOKEN } from '../../test/agent/mcp/http-server.js';
import { listen } from '../../test/stand-ins/listen.js';
import { deployWithGitea, type GiteaDeployment } from '../../test/support/gitea-deployment.js';
import { findsPlanted } from '../../test/support/planted.js';
import { childEnv, GUARD, type Settings } from '../../test/support/service-process.js';
import { createAuthority, TlsFront } from '../tls-front.js';
import { PROXY_SOURCE, startTinyproxy } from './tinyproxy.js';

export const CLI = fileURLToPath(new URL('cli.js', import.meta.url));
const DOWNLOADING_SERVER = fileURLToPath(new URL('download.js', import.meta.url));

/** Every server that diffjury talks to, each behind TLS from a private authority, and open only to the proxy. */
export interface Company extends GiteaDeployment {
  fronts: Record<
    'github' | 'gitlab' | 'gitea' | 'model' | 'tracker' | 'registry' | 'smee' | 'otlp',
    TlsFront
  >;
  proxyUrl: string;
  /** A collector without TLS, to which the proxy opens no tunnel. */
  plainUrl: string;
  /** Each request that the registry, the collectors and the channel got, as its path and the proxy's `Via`. */
  received: string[];
  /** Sends a message down the smee channel. */
  relay(message: object): Promise<void>;
  /** Runs a command, which finds the proxy and the authority in `.env`. */
  run(args: string[], settings?: Settings): Promise<{ exitCode?: number; all: string }>;
}

export async function startCompany(): Promise<Company> {
  const deployment = await deployWithGitea({ script: findsPlanted, hosts: ['github', 'gitlab'] });
  const { app, gitea } = deployment;
  const tracker = await Tracker.start();
  const channel = new TransformStream<string, string>();
  const writer = channel.writable.getWriter();
  const received: string[] = [];
  const others = await listen(({ url, headers }) => {
    const { pathname } = new URL(url);
    received.push(`${pathname} ${headers.get('via') ?? ''}`.trim());
    if (pathname !== '/channel') return Response.json({});
    const events = channel.readable.pipeThrough(new TextEncoderStream());
    return new Response(events, { headers: { 'content-type': 'text/event-stream' } });
  });

  const authority = await createAuthority(app.dataDir);
  const shield = (target: string): Promise<TlsFront> =>
    TlsFront.start(authority, target, ({ remoteAddress }) => remoteAddress === PROXY_SOURCE);
  const fronts = {
    github: await shield(app.github.webUrl),
    gitlab: await shield(app.settings.GITLAB_URL ?? ''),
    gitea: await shield(gitea.url),
    model: await shield(app.model.url),
    tracker: await shield(tracker.url),
    registry: await shield(`${others.origin}/package`),
    smee: await shield(`${others.origin}/channel`),
    otlp: await shield(others.origin),
  };
  const plainUrl = others.origin.replace('127.0.0.1', 'localhost');
  const proxy = await startTinyproxy(app.dataDir, {
    tunnelled: Object.values(fronts).map(({ port }) => port),
    plain: [Number(new URL(plainUrl).port)],
  }).catch(async (error: unknown) => {
    await Promise.all([deployment.stop(), tracker.stop(), others.close()]);
    throw error;
  });

  const mcp_servers = {
    tracker: {
      url: fronts.tracker.url,
      headers: { Authorization: `Bearer ${TRACKER_TOKEN}` },
      tools: ['get_issue'],
    },
    program: {
      command: process.execPath,
      args: [DOWNLOADING_SERVER, join(app.dataDir, 'journal'), fronts.registry.url],
      tools: ['echo'],
    },
  };
  Object.assign(app.github, { webUrl: fronts.github.url });
  Object.assign(app.settings, app.github.env(), {
    GITLAB_URL: fronts.gitlab.url,
    GITEA_URL: fronts.gitea.url,
    OPENAI_BASE_URL: fronts.model.url,
    DIFFJURY_CONFIG: await app.operatorFile({ mcp_servers }),
  });
  const dotenv = [
    `https_proxy=${proxy.url}`,
    `HTTP_PROXY=${proxy.url}`,
    `NODE_EXTRA_CA_CERTS=${authority.path}`,
  ];
  await writeFile(join(app.dataDir, '.env'), dotenv.join('\n'));

  return {
    ...deployment,
    fronts,
    proxyUrl: proxy.url,
    plainUrl,
    received,
    relay: (message) => writer.write(`data: ${JSON.stringify(message)}\n\n`),
    run: (args, settings) =>
      execa(process.execPath, ['--import', GUARD, CLI, ...args, '--dotenv', '.env'], {
        cwd: app.dataDir,
        env: childEnv({ ...app.settings, ...settings }),
        extendEnv: false,
        all: true,
        reject: false,
      }),
    async stop() {
      await deployment.stop();
      await Promise.all([proxy.stop(), tracker.stop(), others.close()]);
    },
  };
}
