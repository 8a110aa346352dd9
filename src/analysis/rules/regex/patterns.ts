import { getArguments, getCallee, type Code, getReceiver } from '../code/code.js';
import type { Program } from '../code/program.js';

/** A regular expression whose text is known, in JavaScript's syntax. */
export interface Pattern {
  code: Code;
  source: string;
  flags: string;
}

const PYTHON_FUNCTIONS = /^re\.(?:compile|match|fullmatch|search|findall|finditer|subn?|split)$/;
const MATCHES = /^(?:test|exec|(?:full)?match(?:All)?|replace(?:All)?|search|split|subn?|find(?:all|iter))$/;
/** A text that is compiled out of sight. */
const LOOKS_LIKE_ONE = /^\^.*[*+]|\(\?:/;
const MAX_NESTING = 6;
/** Stands for a part that is known only at run time. It matches one rare character, and so adds no fault. */
export const UNKNOWN_PART = '\uE000';

export function patternsIn(program: Program): Pattern[] {
  const compiled = compiledIn(program);
  const pieces = new Set(compiled.flatMap(({ code }) => listPieces(code, program)));
  const texts = program
    .all('string')
    .filter(
      (code) =>
        program.language === 'javascript' &&
        LOOKS_LIKE_ONE.test(code.name) &&
        !pieces.has(code) &&
        code.parent?.kind !== 'text',
    );
  return [...compiled, ...texts.map((code) => ({ code, source: code.name, flags: '' }))];
}

function compiledIn(program: Program): Pattern[] {
  return program.all('regex', 'call').flatMap((code) => {
    if (code.kind === 'regex')
      return { code, source: readPatternSource(code), flags: code.name.replace(/^[^]*\//, '') };
    const path = program.qualified(code.parts[0]);
    if (path !== 'RegExp' && !PYTHON_FUNCTIONS.test(path)) return [];
    const [source, flags = ''] = getArguments(code).map((value) => constantText(value, program));
    if (source === undefined || source === UNKNOWN_PART) return [];
    return path === 'RegExp' ? { code, source, flags } : fromPython(code, source, program);
  });
}

/** The calls that match a pattern against a text, each with that text. */
export function findApplications({ code }: Pattern, program: Program): { call: Code; subject: Code }[] {
  if (code.kind === 'call' && !/^(?:RegExp|compile)$/.test(getCallee(code))) {
    const subject = getArguments(code)[getCallee(code).startsWith('sub') ? 2 : 1];
    return subject ? [{ call: code, subject }] : [];
  }
  const mentions = (code.parent?.kind === 'declare' && program.variables.of(code.parent)?.mentions) || [];
  return [code, ...mentions].flatMap((mention) => {
    const call = mention.parent?.kind === 'member' ? mention.parent.parent : mention.parent;
    if (call?.kind !== 'call' || !MATCHES.test(getCallee(call))) return [];
    const subject = getReceiver(call) === mention ? getArguments(call).at(-1) : getReceiver(call);
    return subject ? [{ call, subject }] : [];
  });
}

/** The literals that a pattern is put together from. */
export function listPieces(code: Code, program: Program, depth = 0): Code[] {
  const value = program.resolveValue(code);
  if (value.kind === 'string' || value.kind === 'regex') return [value];
  return depth > MAX_NESTING ? [] : value.parts.flatMap((part) => listPieces(part, program, depth + 1));
}

function readPatternSource({ name }: Code): string {
  return name.slice(1, name.lastIndexOf('/'));
}

function constantText(code: Code, program: Program, depth = 0): string | undefined {
  const value = program.resolveValue(code);
  const [object] = value.parts;
  if (value.kind === 'string') return value.name;
  if (value.kind === 'member' && value.name === 'source' && object) {
    return program.resolveValue(object).kind === 'regex'
      ? readPatternSource(program.resolveValue(object))
      : undefined;
  }
  if (value.kind !== 'text' || value.name || depth > MAX_NESTING) return undefined;
  return value.parts.map((part) => constantText(part, program, depth + 1) ?? UNKNOWN_PART).join('');
}

function fromPython(code: Code, written: string, program: Program): Pattern[] {
  const call = program.readText(code);
  // Verbose patterns, atomic groups and possessive quantifiers have no JavaScript spelling.
  if (/\bre\.(?:X|VERBOSE)\b|\(\?[a-z]*x|\(\?>|[*+?}]\+/.test(call)) return [];
  const body = written
    .replace(/^\(\?[a-zA-Z]+\)/, '')
    .replace(/\(\?P<|\\./g, (token) => ({ '(?P<': '(?<', '\\A': '^', '\\Z': '$' })[token] ?? token);
  const source = { match: `^(?:${body})`, fullmatch: `^(?:${body})$` }[getCallee(code)] ?? body;
  return [{ code, source, flags: /\bre\.(?:S|DOTALL)\b/.test(call) ? 's' : '' }];
}
