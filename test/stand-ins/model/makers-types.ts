import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import type { ModelCall } from './script.js';

const MODULES = fileURLToPath(new URL('../../../node_modules', import.meta.url));
const IMPORTS = [
  `import type { ChatCompletionCreateParamsNonStreaming as chat } from '${MODULES}/openai/resources/chat/completions/completions.mjs';`,
  `import type { ResponseCreateParamsNonStreaming as responses } from '${MODULES}/openai/resources/responses/responses.mjs';`,
  `import type { MessageCreateParamsNonStreaming as messages } from '${MODULES}/@anthropic-ai/sdk/resources/messages/messages.mjs';`,
  "type bedrock = Omit<messages, 'model' | 'stream'> & { anthropic_version: string };",
];

/** What the compiler objects to, when each body is written out as the type that its maker's SDK declares for it. */
export async function listTypeErrors(calls: readonly Pick<ModelCall, 'api' | 'body'>[]): Promise<string[]> {
  const dir = await mkdtemp(join(tmpdir(), 'diffjury-types-'));
  try {
    const bodies = calls.map(({ api, body }) => `(${JSON.stringify(body)}) satisfies ${api};`);
    await writeFile(join(dir, 'bodies.mts'), [...IMPORTS, ...bodies].join('\n'));
    const flags = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', '--pretty', 'false'];
    const { all, failed } = await execa(join(MODULES, '.bin/tsc'), [...flags, 'bodies.mts'], {
      cwd: dir,
      all: true,
      reject: false,
    });
    return failed ? all.split(/\n(?! )/) : [];
  } finally {
    await rm(dir, { recursive: true });
  }
}
