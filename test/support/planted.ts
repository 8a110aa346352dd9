import type { ModelCall, Reply } from '../stand-ins/model/index.js';
import { CHANGES_NOTHING } from './editor.js';

// A scripted model that finds exactly the faults that were planted, in whatever file and line it is shown them.

export interface Fault {
  name: string;
  category?: string;
  severity?: string;
  rule?: string;
}

const PLANTED = /^\+(\d+)\|(\s*fault\('(\w+)', '(\w+)', '(\w+)', '([\w-]+)'\);)$/;

/** A line of JavaScript that the scripted model reports. */
export function fault({ name, category = 'correctness', severity = 'major', rule = 'other' }: Fault): string {
  return `fault('${name}', '${category}', '${severity}', '${rule}');`;
}

/** Harmless lines, each unlike any other. */
export function filler(count: number, name = 'step'): string[] {
  return Array.from({ length: count }, (_, index) => `export const ${name}${index} = ${index};`);
}

export function source(...lines: (string | string[])[]): string {
  return `${lines.flat().join('\n')}\n`;
}

export function findsPlanted(call: ModelCall): Reply {
  const { role, text } = call;
  if (role === 'verifier') return { json: { verdict: 'confirmed', reason: 'It is there.', quote: null } };
  if (role === 'answerer') return { json: { answer: 'It is planted on that line.' } };
  if (role === 'editor') return CHANGES_NOTHING;
  return { findings: plantedIn(text).filter(({ category }) => category === role) };
}

/** The same model, with some fields of every finding replaced. */
export function findsPlantedWith(fields: object): (call: ModelCall) => Reply {
  return (call) => {
    const reply = findsPlanted(call);
    return 'findings' in reply
      ? { findings: reply.findings.map((finding) => ({ ...finding, ...fields })) }
      : reply;
  };
}

function plantedIn(prompt: string): (Record<string, unknown> & { category: string })[] {
  let path = '';
  return prompt.split('\n').flatMap((line) => {
    path = /^## (.+) \((?:added|modified|renamed)/.exec(line)?.[1] ?? path;
    const [, number, quote, name, category, severity, rule] = PLANTED.exec(line) ?? [];
    if (!category) return [];
    const words = { title: `Planted ${name}`, description: `${name} breaks.`, suggestion: `Mend ${name}.` };
    return [
      {
        file_path: path,
        line_start: Number(number),
        category,
        severity,
        rule,
        quote,
        confidence: 0.9,
        ...words,
      },
    ];
  });
}
