import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { listen } from '../../test/stand-ins/listen.js';
import { eventually } from '../../test/support/eventually.js';
import { freePort } from '../../test/support/redis.js';
import { childEnv, type Settings } from '../../test/support/service-process.js';

export const KEY = 'sk-the-key-of-this-check-0123456789';
export const MODEL = 'tiny';
export const WINDOW = 8192;

export interface Server {
  origin: string;
  stop(): Promise<void>;
}

export function startLlama(program: string, gguf: string): Promise<Server> {
  const template = fileURLToPath(new URL('tools.jinja', import.meta.url));
  const model = [
    '--model',
    gguf,
    '--alias',
    MODEL,
    '--ctx-size',
    String(WINDOW),
    '--parallel',
    '1',
    '--threads',
    '1',
  ];
  const flags = ['--jinja', '--chat-template-file', template, '--seed', '1', '--api-key', KEY, '--offline'];
  return start(program, [...model, ...flags], '/health');
}

/** LiteLLM fetches lists as it starts. It is told to use its own copies, and given a proxy that leads nowhere. */
export async function startLiteLlm(program: string, llama: Server, dir: string): Promise<Server> {
  const config = join(dir, 'litellm.yml');
  const upstream = { model: `hosted_vllm/${MODEL}`, api_base: `${llama.origin}/v1`, api_key: KEY };
  await writeFile(
    config,
    JSON.stringify({
      model_list: [{ model_name: MODEL, litellm_params: upstream }],
      general_settings: { master_key: KEY },
      router_settings: { num_retries: 0, disable_cooldowns: true },
    }),
  );
  const nowhere = await listen(() => new Response(null, { status: 403 }));
  const lists = [
    'MODEL_COST_MAP',
    'ANTHROPIC_BETA_HEADERS',
    'AUTOROUTER_PRESETS',
    'BLOG_POSTS',
    'POLICY_TEMPLATES',
  ];
  const server = await start(program, ['--config', config], '/health/liveliness', {
    ...Object.fromEntries(lists.map((name) => [`LITELLM_LOCAL_${name}`, 'True'])),
    HOME: dir,
    LITELLM_MODE: 'PRODUCTION',
    AWS_EC2_METADATA_DISABLED: 'true',
    HTTP_PROXY: nowhere.origin,
    HTTPS_PROXY: nowhere.origin,
    NO_PROXY: '127.0.0.1',
  });
  return { ...server, stop: () => server.stop().then(() => nowhere.close()) };
}

async function start(program: string, args: string[], health: string, env: Settings = {}): Promise<Server> {
  const port = String(await freePort());
  const origin = `http://127.0.0.1:${port}`;
  const child = execa(program, [...args, '--host', '127.0.0.1', '--port', port], {
    env: childEnv(env),
    extendEnv: false,
    reject: false,
  });
  let ending: string | undefined;
  const ended = child.then(({ message = 'It stopped.' }) => void (ending = message));
  const isUp = async (): Promise<boolean> => {
    if (ending) throw new Error(`${program} did not start. ${ending}`);
    return (await fetch(origin + health).catch(() => undefined))?.ok ?? false;
  };
  await eventually(`${program} is up`, isUp, 300_000);
  return {
    origin,
    stop() {
      child.kill();
      return ended;
    },
  };
}
