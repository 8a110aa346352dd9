import { readdirSync, readFileSync } from 'node:fs';
import { diffArrays } from 'diff';
import { applyRules } from '../../../src/analysis/rules/apply.js';
import type { Syntax } from '../../../src/analysis/syntax/parser.js';
import type { Edit } from '../../../src/domain/change.js';
import type { Claim } from '../../../src/domain/finding.js';

/**
 * A change, from a file in `examples/`. It starts with `=== PATH: what it shows`, and its lines start with
 * `-`, `+` or a space, as in a diff. A line that must be reported ends in `← RULE`.
 */
export interface Example {
  title: string;
  path: string;
  base: string[];
  head: string[];
  /** `line rule` */
  expected: string[];
}

const FOLDER = new URL('examples/', import.meta.url);
const MARK = /\s+← ([\w-]+)$/;

export function examplesByTopic(): [topic: string, examples: Example[]][] {
  return readdirSync(FOLDER).map((name) => [
    name.replace('.txt', ''),
    readFileSync(new URL(name, FOLDER), 'utf8').split(/^=== /m).slice(1).map(parse),
  ]);
}

function parse(text: string): Example {
  const [heading = '', ...rows] = text.trimEnd().split(/\r?\n/);
  const [, path = '', title = ''] = /^(\S+): (.+)$/.exec(heading) ?? [];
  const without = (sign: string): string[] =>
    rows.filter((row) => !row.startsWith(sign)).map((row) => row.slice(1));
  const unmarked = (lines: string[]): string[] => lines.map((line) => line.replace(MARK, ''));
  const expected = without('-').flatMap((line, index) => {
    const rule = MARK.exec(line)?.[1];
    return rule ? `${index + 1} ${rule}` : [];
  });
  return { title, path, base: unmarked(without('+')), head: unmarked(without('-')), expected };
}

export function claimsOn(path: string, base: string[], head: string[], syntax: Syntax): Promise<Claim[]> {
  return applyRules({ path, base, head, edits: findEdits(base, head) }, syntax);
}

export function findEdits(base: string[], head: string[]): Edit[] {
  const edits: Edit[] = [];
  let edit: Edit = { base: { offset: 0, count: 0 }, head: { offset: 0, count: 0 } };
  for (const { added, removed, count } of diffArrays(base, head)) {
    const after = (side: keyof Edit): Edit[keyof Edit] => ({
      offset: edit[side].offset + edit[side].count + count,
      count: 0,
    });
    if (!added && !removed) edit = { base: after('base'), head: after('head') };
    else {
      edit[added ? 'head' : 'base'].count += count;
      if (edits.at(-1) !== edit) edits.push(edit);
    }
  }
  return edits;
}
