import { pickStringParts, type Span, STRING, STRING_PREFIX } from './literals.js';
import { type Certainty, joinWords } from './names.js';

/** A pair of brackets, or the expression itself. */
interface Group {
  /** How a literal at each position among its commas counts. */
  rate(position: number): Certainty | undefined;
  position: number;
}

const MOST_TOKENS = 80;
const MOST_DEPTH = 5;
const TOKEN = new RegExp(
  String.raw`[ \t]*(${STRING_PREFIX}${STRING}|\w{1,100}|\n\s{0,200}|[=!]==?|=>|\|\||\?[?:.]|::|[^\s"'\x60])`,
  'y',
);
const IS_STRING = /^.{0,2}["'`“][^]/;
/** Calls that hand on what they are given. */
const WRAPPER =
  /(?:^|_)(?:secret|secure_string|str|string|bytes?|from|of|new|some|just|text|ref|use_state|sensitive|(?:b_)?(?:en|de)code|btoa|atob|hash(?:pw|_sync)?|b?crypt|md|sha|to_buffer|or|else|default|coalesce|return_value|list|array|vec)$/;
/** Calls that take a name, and then what to use in its absence. */
const LOOK_UP = /(?:^|_)(?:get|getenv|getattr|env|fetch|property|config|setting|lookup|option|value)(?:_|$)/;
const ENDS_STATEMENT = /^(?:;|=>|function|lambda|def|return|then|do|&|and|AND|WHERE|where)$/;
const CONTINUES = /^(?:[=+?:.\\]|\|\||\?[?:]|or)$/;

/**
 * The literals that an expression can come to. Keys, subscripts and the operands of a condition are not
 * among them. `rateArguments` is for an expression that starts with the brackets of a call or a tuple.
 */
export function findInExpression(
  source: string,
  offset: number,
  certainty: Certainty,
  rateArguments?: Group['rate'],
): Span[] {
  const spans: Span[] = [];
  const groups: Group[] = [{ rate: () => certainty, position: 0 }];
  let [previous, at, label] = ['=', 0, ''];
  for (let count = 0; count < MOST_TOKENS && groups.length <= MOST_DEPTH; count++) {
    TOKEN.lastIndex = at;
    const token = TOKEN.exec(source)?.[1];
    const group = groups.at(-1);
    if (token === undefined || !group) break;
    at = TOKEN.lastIndex;
    const next = source.slice(at, at + 8);
    const isOutermost = groups.length === 1;
    if (token.startsWith('\n')) {
      if (isOutermost && !CONTINUES.test(previous) && !/^(?:\|\||\?|[:+] |\.\w)/.test(next)) break;
      continue;
    }
    if (ENDS_STATEMENT.test(token) || (isOutermost && /^[,#<>]$/.test(token) && !/^[A-Z]|^>/.test(previous)))
      break;
    if (isOutermost && token === ':' && !source.slice(0, at).includes('?')) break;
    if (token === '/' && /^[/*]/.test(next)) break;
    if (IS_STRING.test(token)) {
      const isOperand =
        /^[=!]=/.test(previous) ||
        /^ ?(?:[=!]=|in |\| ["'])/.test(next) ||
        (previous === '|' && source.includes(`| ${token}`) && !next.startsWith('.'));
      const isKey = !isOutermost && previous !== '?' && /^ ?(?::|=>)/.test(next);
      const rated = /^(?:default|value|defaultValue)$/i.test(label)
        ? certainty
        : label
          ? undefined
          : group.rate(group.position);
      if (isKey && /^.(?:default|value).$/i.test(token)) label = 'value';
      if (rated && !isOperand && !isKey)
        spans.push(...pickStringParts(token, offset + at - token.length, rated));
    } else if ('([{'.includes(token)) {
      const opensFirst = rateArguments && count === 0;
      // A block follows a condition or a signature, and its statements are not values.
      if (token === '{' && isOutermost && count > 0 && !/^\w+$|^]$/.test(previous)) break;
      groups.push({ rate: opensFirst ? rateArguments : rateInside(token, previous, group), position: 0 });
    } else if (')]}'.includes(token)) {
      groups.pop();
      label = '';
      if (rateArguments && groups.length === 1) break;
    } else if (token === ',') {
      if (isOutermost) break;
      group.position++;
      label = '';
    } else if (/^\w/.test(token) && /^ ?=(?![=>])/.test(next)) {
      if (isOutermost) break;
      label = token;
    } else if (!isOutermost && /^(?:default|value)$/.test(token) && next.startsWith(':')) {
      label = token;
    }
    previous = token;
  }
  return spans;
}

function rateInside(bracket: string, previous: string, outer: Group): Group['rate'] {
  const inherited = outer.rate(outer.position);
  const likely = inherited && 'likely';
  const follows = /^[\w)\]]/.test(previous) && !/^(?:or|else|in)$/.test(previous);
  if (bracket === '{' && /^(?:string|])$/.test(previous)) return () => inherited;
  if (bracket === '{') return () => (inherited === 'sure' ? 'likely' : undefined);
  if (!follows) return () => inherited;
  if (bracket === '[') return () => undefined;
  const callee = joinWords(previous);
  if (LOOK_UP.test(callee))
    return (position) => (position > 0 ? inherited : /_or/.test(callee) ? likely : undefined);
  return (position) => (position === 0 && WRAPPER.test(callee) ? inherited : likely);
}
