import { findBareValue } from './bare-values.js';
import { findInExpression } from './expressions.js';
import { looksLikePassword, pickLiteralParts, type Span, STRING, STRING_PREFIX } from './literals.js';
import { findMentions, type Mention, type Syntax } from './mentions.js';
import { type Certainty, findPasswordPosition, joinWords, rateName } from './names.js';
import { findInBlock, findInElement, findPairedValue } from './nested-values.js';

const TYPE = String.raw`(?:\??: ?[&\w][\w.<>[\]|?&' ]{0,50}?| (?:As )?[\w[\]]{1,20}(?:\(\d+\))?|\[\w{0,20}\]| \{ get;[\w; ]{0,20}\})(?= = | :?= ?["'])`;
const OPERATOR = String.raw`[=!]==?|=>|<-|->(?= )|(?:\|\||\?\??|[:+]|::)?=|:-(?=\S)|\|\||\?[?:]|:(?!:|//)|or\b|(?:not )?in(?= [([{])|-(?:eq|ne)\b|\|(?= ?default)`;
const ASSIGNMENT = new RegExp(
  String.raw`^(?:[\])!$]{0,2}|\*\*|\(\))(?:${TYPE})?(?:[ \t]{0,60}|\n\s{0,60}(?=[|?]{2}))(?<operator>${OPERATOR})(?:\*\*(?= ))?[ \t]{0,60}`,
);
const METHOD =
  /^[\])]{0,2}\.(?:equals\w*|to(?:Be|Equal)|send_?[kK]eys|fill|type|set(?:Text|Value)?|value|default|or\w*|unwrap_or\w*|getOrElse)(?=\()/;
const STARTS_STRING = new RegExp(`^${STRING_PREFIX}${STRING}`);
/** The words of SQL, of a command or of a sentence that lead from a name to its value. */
const LEAD =
  /^(?:\s{1,9}(?:for|of|on|with)(?: [\w@.'%-]{1,40}){1,4}?(?= (?:is|to|by|=) |:))?(?:[ \t]{1,9}(?:is|was|to|by|as|now|still|be|will|has|been|set|changed|reset|default|defaults|[-–—→|=])(?=[\s:])){0,4}:?[ \t]{1,60}(?:\*\*)?/i;

/** The keys in these parts of a manifest name commands and packages, whatever their words. */
const MANIFEST_LIST =
  /"(?:scripts|\w{0,12}[dD]ependencies|require(?:-dev)?)": ?\{(?:"(?:[^"\\\n]|\\.)*"|[\s:,])*/g;

/** The literals that are assigned to, nested under or passed to a name that means a credential. */
export function findGivenValues(content: string, syntax: Syntax): Span[] {
  const spans: Span[] = [];
  let last: Span = { start: 0, end: 0 };
  const lists = [...content.matchAll(MANIFEST_LIST)];
  const isListed = ({ isQuoted, after, offset }: Mention): boolean =>
    isQuoted &&
    after.startsWith(':') &&
    lists.some(({ 0: list, index }) => index < offset && offset < index + list.length);
  for (const mention of findMentions(content, syntax)) {
    if ((last.start < mention.offset && mention.offset <= last.end) || isListed(mention)) continue;
    const found = findValues(mention, content);
    last = found[0] ?? last;
    spans.push(...found);
  }
  return spans;
}

function findValues(mention: Mention, content: string): Span[] {
  const { name, after, offset } = mention;
  const own =
    mention.syntax === 'code' && !mention.isQuoted && !/^(?:bcrypt|jwt)\./.test(name)
      ? name.replace(/.*\./, '')
      : name;
  const position = findPasswordPosition(own);
  const opening = position && /^(?: ?(?:=>?|:) ?(?=[([])|(?=\())/.exec(after)?.[0];
  const certainty = rateName(own);
  if (
    position &&
    typeof opening === 'string' &&
    !(opening && certainty === 'sure' && after[opening.length] === '[')
  ) {
    const rate = (at: number): Certainty | undefined =>
      at === position ? 'sure' : at > position || certainty ? 'likely' : undefined;
    return findInExpression(after.slice(opening.length), offset + opening.length, 'likely', rate);
  }
  // In `password.equals(…)` and `passwordField.text = …` the name that counts is not the last.
  const [, holder, member] = /^(.*)(\.\w+)$/.exec(name) ?? [];
  const held = holder && rateName(holder.replace(/.*\./, '').replace(/_?(?:field|input|box)$/i, ''));
  if (held && member && METHOD.test(`${member}${after[0]}`))
    return findInExpression(after, offset, held, () => held);
  const rated = /\.value$|(?:field|input|box)\.text$/i.test(name) ? held || certainty : certainty;
  // A struct tag that names a variable is no setting.
  if (!rated || /^\w+:"$/.test(mention.before)) return [];
  const found = findLinkedValues(mention, rated);
  return found.length > 0 || rated !== 'sure' ? found : findPairedValue(mention, content);
}

function findLinkedValues(mention: Mention, certainty: Certainty): Span[] {
  const { name, before, after, offset, isQuoted } = mention;
  const assignment = ASSIGNMENT.exec(after);
  if (assignment) return findAssigned(mention, assignment[0], assignment.groups?.operator ?? '', certainty);
  const method = METHOD.exec(after)?.[0];
  if (method)
    return findInExpression(after.slice(method.length), offset + method.length, certainty, () => certainty);
  const block = /^(?:\) )?\{ ?(?=["'])/.exec(after)?.[0];
  if (block) return findInExpression(after.slice(block.length), offset + block.length, certainty);
  if (after.startsWith('(') && !isQuoted) {
    // What is asked for by name, or with a prompt, is not given.
    const asks =
      /(?:^|_)(?:get|read|fetch|load|find|ask|prompt|require|delete|create|generate|new|next|expect|eat|match)(?:_|pass)|^(?:token|pass|pin)$/;
    const rated =
      asks.test(joinWords(name.replace(/.*\./, ''))) && !/\.(?:token|pass)$/.test(name)
        ? 'likely'
        : certainty;
    const namesFirst = !/pass|pw|crypt/i.test(name) && /^\(["'][\w.-]+["'](?:,| as )/.test(after);
    return findInExpression(after, offset, rated, (at) => (namesFirst && at === 0 ? 'likely' : rated));
  }
  if (/<[^<>]*$/.test(before) && /^[^<>\n]{0,100}>/.test(after) && (isQuoted || /<(?:\w+:)?$/.test(before)))
    return findInElement(mention, certainty);
  const comma = /^\)?,\s{0,60}/.exec(after)?.[0];
  const nextItem = name.startsWith('--') && /^\n\s{0,60}- (?!-)/.exec(after)?.[0];
  if (nextItem) return findAssigned({ ...mention, name: 'flag', before: '' }, nextItem, '=', certainty);
  if (comma) {
    // Elsewhere than first in a call or a pair, it is one of a list of names.
    const isKey = isQuoted
      ? name.startsWith('--') || /(?:[({]\s?|(?:get|set)\w*\(["']\w+["'], )@?["'][^"']*$/.test(before)
      : /(?:[Ee]quals?|eq|cmp|digest|compare\w*|cpy|put|set\w*)\([:$]?$|\bset :$/.test(before);
    const rated =
      isKey && !/(?:it|test|describe| in |\()\(["'][^"']*$|["'][^"']* [^"']*$/.test(before)
        ? certainty
        : 'likely';
    const value = after
      .slice(comma.length)
      .replace(/^(?:fallback|default)=/, (label) => ' '.repeat(label.length));
    return STARTS_STRING.test(value) || (isKey && isQuoted && !/^\w+:/.test(value))
      ? findInExpression(value, offset + comma.length, rated)
      : [];
  }
  return findAfterSpace(mention, certainty);
}

function findAssigned(mention: Mention, link: string, operator: string, named: Certainty): Span[] {
  const { name, before, after, offset, syntax } = mention;
  const value = after.slice(link.length);
  if (operator === 'or' && mention.isQuoted && link.startsWith(' ')) return [];
  if (link.startsWith(' :') && before.includes(' ? ')) return [];
  const isComparison = /^[=!]=/.test(operator);
  if (
    operator === ':' &&
    syntax === 'code' &&
    /(?:\bcase|\?|\b(?:el)?if\b.*) ["']?$/.test(before) &&
    !/[{,] ?["']?$/.test(before)
  )
    return [];
  // A parser's tokens are compared with words all the time.
  const certainty = isComparison && /(?:^|\.)(?:token|pass)$/.test(name) ? 'likely' : named;
  const earlier =
    operator.endsWith('=') &&
    /^\s*(?:\w+ )?\w+, $/.test(before) &&
    new RegExp(`^${STRING}, `).exec(value)?.[0];
  if (earlier)
    return findInExpression(value.slice(earlier.length), offset + link.length + earlier.length, certainty);
  const nested = findInBlock(mention, link, certainty);
  if (nested) return nested;
  const lead = /^(?:!!\w+ |&\w+ )/.exec(value)?.[0] ?? '';
  const isExpression =
    syntax === 'code' ||
    STARTS_STRING.test(value.slice(lead.length)) ||
    /^[[{(]|^[\w$.:]{1,60}[([ ]|^\n\s*["']/.test(value);
  const bare =
    STARTS_STRING.test(value.slice(lead.length)) || /^(?:or|\|+|\?[?:])$/.test(operator)
      ? []
      : findBareValue(mention, link + lead, certainty);
  if (bare.length > 0 || !isExpression) return bare;
  if (syntax === 'data' && /^\[[^"'[\]\n]{1,500}\]/.test(value)) {
    const items = value.slice(0, value.indexOf(']')).matchAll(/[^\s,[][^,]*/g);
    return [...items].flatMap((item) =>
      pickLiteralParts(item[0], offset + link.length + item.index, certainty),
    );
  }
  // Outside code, what follows a string is the rest of a command or a sentence.
  const source = syntax === 'code' ? value : (STARTS_STRING.exec(value)?.[0] ?? value);
  const isMap =
    value.startsWith('{') && (/(?:passwords|secrets|api_?keys|credentials)$/i.test(name) || link === '=');
  return findInExpression(source, offset + link.length, certainty, isMap ? () => certainty : undefined);
}

/** `PASSWORD 'x'`, `--password x`, `ENV PASSWORD x`, and "the password is x". */
function findAfterSpace(mention: Mention, certainty: Certainty): Span[] {
  const { name, before, after, offset, syntax, isQuoted } = mention;
  const link = LEAD.exec(after)?.[0];
  if (!link) return [];
  const start = offset + link.length;
  const value = after.slice(link.length);
  const quoted = STARTS_STRING.exec(value)?.[0];
  const isLed = /\w/.test(link);
  // In a sentence, `pass` is a verb.
  if (/^pass$/i.test(name) && !isLed && /\S /.test(before) && !/(?:define|set|ENV) $/.test(before)) return [];
  if (quoted?.startsWith('`') && /^`\w+:"/.test(quoted)) return [];
  if (quoted)
    return findInExpression(
      quoted,
      start,
      quoted.startsWith('`') && !isLed && !looksLikePassword(quoted) ? 'likely' : certainty,
    );
  if (syntax === 'code' || /^[-<>|]/.test(value)) return [];
  const [, word = '', rest = ''] = /^(\S{0,500})([^\n]{0,3})/.exec(value) ?? [];
  const isLast = /^\s*(?:#|$)|^ \|/.test(rest);
  if (!isLed && /^\s*(?:ENV|ARG) +$/.test(before))
    return findBareValue({ ...mention, syntax: 'data' }, link, certainty);
  if (/phrase$/i.test(name) && /^ is $/.test(link)) return findBareValue(mention, link, certainty);
  const isDirective =
    !isLed && !isQuoted && (name.startsWith('-') || /\b(?:login|user) \S+\s+$/.test(before));
  const isCell = link.includes('|') && /^\| [\w ]*$/.test(before) && isLast;
  const isSql = /^identified$/i.test(name) && /\buser\b/i.test(before);
  const isSetting =
    isLast &&
    !isLed &&
    /^\s*$|\b(?:\w*set\w*|config|define) (?:\S+ )?(?:\S*:)?$/i.test(before) &&
    (syntax === 'data' || !/^[A-Z][a-z-]/.test(name));
  const isTold =
    isLast &&
    (/\b(?:is|to)\b/.test(link) ||
      (/\b(?:with|and|using) $/.test(before) && /\b(?:log ?in|sign in|user(?:name)?)\b/i.test(before))) &&
    /pass(?:w|ph)/i.test(name) &&
    !/(?:ed|ing|ble|ong|ort|ty|lid|ect|ent|set|eak|it)\W*$/.test(word);
  const trimmed = word.replace(/(?:\*\*)?[.,;:)"'`]{0,3}$/, '');
  if (/^[\w.]+[(=]|^\(/.test(word) && !word.endsWith('=')) return [];
  return pickLiteralParts(
    trimmed,
    start,
    isDirective || isCell || isSql || isSetting || isTold || /^(?:\d{4,}|[a-z]{4,}\d)$/.test(trimmed)
      ? certainty
      : 'likely',
  ).filter(() => certainty === 'sure' || isDirective || isSetting);
}
