import { looksLikePassword, pickLiteralParts, type Span } from './literals.js';
import type { Mention } from './mentions.js';
import { type Certainty, rateName } from './names.js';

const STARTS_LINE = /^[\s>*#/+-]*(?:(?:export|env|arg|setx?)\s+)?["'`]?$/i;
const SENTENCE =
  /(?:^|\s)(?:the|an?|to|of|for|is|are|be|must|should|not|if|in|when|with|or|that|your|from|as)\s|\s[|=]\s/i;
const EXPRESSION =
  /^(?:[[{(|>]|<\/|[*&!][a-z_-]+(?:\s|$)|![A-Z][A-Za-z]+\s|\$[{(]|(?:await|new|typeof|not|yield|lambda)\s|[a-z_$][\w$.?]*(?:\(|[[<]["'a-z\s]|\[\d\]|::|->))/i;
const MEMBER = /^[a-z_$][\w$]*(?:\??\.[a-z_$][\w$]*)+[!,;)]*(?:\s|$)/i;
const HOLDER =
  /^(?:process|os|env|self|this|var|local|data|req|request|form|config|settings|args|opts|options|params)\./;

/** A value with no quotes, which `link` gives to the name. Nothing marks its end, or tells it from a variable. */
export function findBareValue(mention: Mention, link: string, certainty: Certainty): Span[] {
  const { name, syntax, before, after, offset } = mention;
  const start = offset + link.length;
  const line = /^[^\r\n]*/.exec(after.slice(link.length))?.[0] ?? '';
  if (syntax === 'code') {
    // A heredoc or a long string can hold a line of settings. Anything else there may be a variable.
    const setting = /^(?:\d{4,20}(?=[,;)]|$)|[a-z]+[\d@#-][\w@#!-]{3,}$)/i.exec(line)?.[0] ?? '';
    const isValue =
      /^\d+$/.test(setting) || (looksLikePassword(setting) && /^[A-Z][a-z]+\d{2}|[@#]/.test(setting));
    return isValue && /[=:]/.test(link) && !/[a-z](?:16|32|64|256)(?!\d)/.test(setting)
      ? pickLiteralParts(setting, start, certainty)
      : [];
  }
  const variable = /^\$\{[^{}]*\}(?!\S)/.exec(line)?.[0];
  if (variable) return pickLiteralParts(variable, start, certainty);
  const member = MEMBER.exec(line)?.[0];
  if (EXPRESSION.test(line) || (member && (HOLDER.test(member) || (rateName(member) && !/\d/.test(member)))))
    return [];

  const isTight = /^(?:=|:-|:=)$/.test(link) || before.endsWith('${') || (link === ':' && name === 'pass');
  const startsLine = STARTS_LINE.test(before);
  const phrase = line.split(/\s(?:#|;|\/\/|\\$|-->)/, 1)[0]?.trimEnd() ?? '';
  const isCommand = /\s(?:--?\w|[$|&]|\.?\/|[\w.]+=)/.test(phrase) || (isTight && /^\s/.test(before));
  const isScript =
    link === ' = ' && /^ {2}/.test(before) && /^[a-z]+(?:_[a-z]+|[A-Z][a-z]+)+;?$/.test(phrase);
  if (syntax === 'data' && startsLine && !isCommand && !isScript && !name.startsWith('-'))
    return pickLiteralParts(phrase.replace(/[;,]$/, ''), start, certainty);

  const fillsString = before === '' && !after.includes('\n');
  const field = fillsString || /;\s?$/.test(before) ? /^[^;"'\s][^;"']*(?=;|$)/.exec(line)?.[0] : undefined;
  if (isTight && field && !/\s(?:[-$]|\w+=)|[&,]\w+=|\\n/.test(field))
    return pickLiteralParts(field, start, certainty);
  const word = readWord(line, before);
  const rest = phrase.slice(word.length);
  if (looksLikePassword(word) || /^(?:\d{4,}|[a-z]{4,}\d)$/.test(word))
    return pickLiteralParts(word, start, certainty);
  if (name.startsWith('-') || (isTight && !/^[,)]/.test(rest) && !/[(,] ?$/.test(before)))
    return pickLiteralParts(word, start, certainty);
  const mayBeVariable =
    member !== undefined || /^[a-z]+(?:[A-Z_][a-zA-Z]*)+$/.test(word.slice(0, 24).replace(/[A-Z_]+/g, '_'));
  const isListed = syntax === 'data' || /^[\s*-]*[A-Z]\w+: \S+, $/.test(before);
  if (isListed && /^\s?[,}]/.test(rest) && !mayBeVariable) return pickLiteralParts(word, start, certainty);
  if (mayBeVariable || /^\s?[,;)}]/.test(rest) || (/=/.test(link) && !/\d/.test(phrase))) return [];
  if (
    (!startsLine && (rest === '' ? /^(?:pass|token)$/ : /^(?!.*pass[wp])/i).test(name)) ||
    SENTENCE.test(phrase) ||
    /[(){}]/.test(phrase)
  )
    return [];
  return pickLiteralParts(phrase.replace(/\.$/, ''), start, certainty);
}

function readWord(line: string, before: string): string {
  const word = /^[^\s"'`]*/.exec(line)?.[0] ?? '';
  const end = /[?&]$/.test(before) ? /[&#]/ : /[$#]\{$/.test(before) ? /\}/ : /[;&,]\w{1,40}=|<\/|\\n/;
  return (word.split(end, 1)[0] ?? '').replace(/[,;.)}\]\\]{1,4}$/, '');
}
