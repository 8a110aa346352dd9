import { findNodeAtLocation, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { UsageError } from '../../domain/errors.js';
import { type SarifRun, sarifSchema } from './schema.js';

/** Throws a `UsageError` that names the line and the cause. */
export function parseSarif(written: string): SarifRun[] {
  const text = written.replace(/^\uFEFF/, '');
  if (text.trim() === '') throw new UsageError('line 1: it is empty. Did the tool that writes it fail?');
  if (text.slice(0, 10).includes('\0'))
    throw new UsageError('line 1: it is not UTF-8 text. Save it as UTF-8');
  const { data, error } = sarifSchema.safeParse(parseJson(text));
  if (data) return data.runs;
  const { path = [], message = '' } = error.issues[0] ?? {};
  const steps = path.map((step) => (typeof step === 'number' ? step : String(step)));
  const tree = parseJsonTree(text, []);
  // A key that is missing has no place of its own, so the nearest thing that holds it stands in.
  const nodes = steps.map((_, depth) => tree && findNodeAtLocation(tree, steps.slice(0, depth + 1)));
  const cause = [steps.join('.'), message.replace('Invalid input: ', '')].filter(Boolean).join(': ');
  throw problemAt(text, nodes.findLast(Boolean)?.offset ?? 0, cause);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // `JSON.parse` is many times faster, but does not always say where it stopped.
    const errors: ParseError[] = [];
    parseJsonTree(text, errors);
    const [first] = errors;
    if (!first) throw problemAt(text, 0, 'it is not valid JSON');
    const cause = printParseErrorCode(first.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    const isCut = first.offset + first.length >= text.trimEnd().length && errors.length > 1;
    throw problemAt(text, first.offset, `it is not valid JSON (${isCut ? 'it ends too early' : cause})`);
  }
}

function parseJsonTree(text: string, errors: ParseError[]): ReturnType<typeof parseTree> {
  try {
    return parseTree(text, errors, { disallowComments: true });
  } catch (error) {
    throw error instanceof RangeError ? problemAt(text, 0, 'it is nested too deeply to be SARIF') : error;
  }
}

function problemAt(text: string, offset: number, cause: string): UsageError {
  return new UsageError(`line ${text.slice(0, offset).split('\n').length}: ${cause}`);
}
