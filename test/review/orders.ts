import type { Reply, Script } from '../stand-ins/model/index.js';
import { CHANGES_NOTHING } from '../support/editor.js';

// A small change with one fault. It is in Ruby, which no analyzer parses, so that only a model can see it.

export const lines = (...all: string[]): string => `${all.join('\n')}\n`;

/** `count` lines that differ from each other. */
export const filler = (count: number, name = 'step'): string[] =>
  Array.from({ length: count }, (_, index) => `${name}_${index + 1} = run(${index + 1})`);

const orders = (range: string): string =>
  lines(
    'class Orders',
    '  def total(prices)',
    `    prices[${range}].sum`,
    '  end',
    '',
    '  def find(id)',
    '    DB.query("select * from orders where id = ?", id)',
    '  end',
    'end',
  );

export const BEFORE = { 'orders.rb': orders('0..') };
export const AFTER = { 'orders.rb': orders('1..') };

export const SKIPS_FIRST = {
  file_path: 'orders.rb',
  line_start: 3,
  quote: 'prices[1..].sum',
  category: 'correctness',
  severity: 'minor',
  rule: 'off-by-one',
  title: 'The first price is skipped',
  description: 'The range starts at 1, so every total leaves out the first item.',
  suggestion: 'Start at 0.',
  confidence: 0.9,
};

/** Shaped like a GitHub token, and put together here so that no scanner finds one in this file. */
export const tokenEndingIn = (last: string): string => `${'ghp'}_R7c2Vq9LmX4tB8nZ1kWd5Hs3Fy6Ja0PeUg2${last}`;

export const CONFIRMED: Reply = { json: { verdict: 'confirmed', reason: 'Nothing prevents it.' } };

const DEFAULT_REPLIES: Record<string, Reply> = { verifier: CONFIRMED, editor: CHANGES_NOTHING };

/** These roles follow their scripts. Any other reviewer finds nothing, the editor changes nothing, and the verifier confirms. */
export function byRole(scripts: Record<string, Script | Reply>): Script {
  return (call) => {
    const script = scripts[call.role] ?? DEFAULT_REPLIES[call.role] ?? { findings: [] };
    return typeof script === 'function' ? script(call) : script;
  };
}

/** The correctness reviewer raises `SKIPS_FIRST` once for each set of differences. */
export function raises(...differences: object[]): Script {
  return byRole({ correctness: { findings: differences.map((each) => ({ ...SKIPS_FIRST, ...each })) } });
}

/** One reply for each call; the last is repeated. */
export function inTurn(...replies: [Reply, ...Reply[]]): Script {
  let next = 0;
  return () => replies[Math.min(next++, replies.length - 1)] ?? replies[0];
}

export function callsTool(name: string, input: object | string): Reply {
  return { toolCalls: [{ name, arguments: input }] };
}

/** An error as OpenAI writes it, with no pause before a retry. */
export function httpError(status: number, message: string, fields: object = {}): Reply {
  return { status, body: { error: { message, ...fields } }, headers: { 'retry-after-ms': '1' } };
}
