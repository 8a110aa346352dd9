import type { Script } from '../stand-ins/model/index.js';

// Changes in a language that no analyzer parses, so that a review costs little. The scripted model raises
// each line that it is shown and that is a call such as BUG1().

export const ROWS = Array.from({ length: 30 }, (_, index) => `balance_${index + 1} = balance_${index} + 1`);

/** The ledger with these lines, counted from 1, replaced; null removes one. */
export function ledger(changes: Record<number, string | null> = {}): string {
  return `${ROWS.flatMap((row, index) => (changes[index + 1] === undefined ? row : (changes[index + 1] ?? []))).join('\n')}\n`;
}

export const LEDGER = { 'ledger.lua': ledger() };

export function claim(quote: string, fields: object = {}): object {
  return {
    file_path: 'ledger.lua',
    line_start: 1,
    category: 'correctness',
    severity: 'major',
    rule: 'other',
    title: `Wrong: ${quote.split('\n')[0]}`,
    description: 'The balance comes out wrong.',
    suggestion: 'Add one.',
    confidence: 0.9,
    quote,
    ...fields,
  };
}

/** The correctness reviewer says these, and the verifier agrees. */
export function saying(claimsFor: (shown: string) => object[]): Script {
  return ({ role, text }) =>
    role === 'verifier'
      ? { json: { verdict: 'confirmed', reason: 'It is so.', quote: null } }
      : { findings: role === 'correctness' ? claimsFor(text) : [] };
}

export const spotsBugs: Script = saying((shown) =>
  [...new Set(shown.match(/BUG\d+\(\)/g))].map((quote) => claim(quote)),
);
