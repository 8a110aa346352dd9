import { pickLiteralParts, pickStringParts, type Span, STRING } from './literals.js';
import type { Syntax } from './mentions.js';
import { rateName } from './names.js';

const ARGUMENT = String.raw`("[^"\n]{1,200}"|'[^'\n]{1,200}'|[^\s"'\x60-][^\s"'\x60]{0,200})`;
const OPTIONS = String.raw`\b(?:[^\n|;&]|\\\n){0,200}?\s`;

/** Formats in which a password has a place, and no name. The first group is the password. */
const PLACES = [
  String.raw`://[^\s:/@'"\x60]{0,100}:(?![\d$]\w{0,20}/|\$?\{[^}]{0,60}\}/)([^\s'"\x60]{1,200})@(?=[\w$[{])`,
  String.raw`(?<![\w:])\w{1,40}:([^\s'"\x60]{1,100})@(?:tcp|unix)\(`,
  String.raw`\b(?:sqlplus +|thin:)\w{1,40}/([^\s@]{1,100})`,
  String.raw`\s(?:-u|--user|--proxy-user|--auth|-a)(?<=\b(?:curl|wget|https?)\s[^]{0,400})[ =]?["']?[^\s:"']{0,100}:([^\s"'\x60]{1,200})`,
  String.raw`\b(?:mysql\w{0,10}|mariadb|7z)${OPTIONS}-p${ARGUMENT}`,
  String.raw`\b(?:sshpass|mongo\w{0,10}|login|mosquitto_\w{3})${OPTIONS}-[pP] ?${ARGUMENT}`,
  String.raw`\b(?:sqlcmd|bcp|zip|unzip|ipmitool)${OPTIONS}-P ?${ARGUMENT}`,
  String.raw`\bredis-cli${OPTIONS}-a ${ARGUMENT}`,
  String.raw`\bldap[a-z]{1,10}${OPTIONS}-w ${ARGUMENT}`,
  String.raw`\bsmbclient${OPTIONS}-U ?\w{1,40}%${ARGUMENT}`,
  String.raw`\b(?:htpasswd -\w{0,3}b\w{0,3} \S{1,100}|add_user|change_password) \w{1,40} ${ARGUMENT}`,
  String.raw`\becho ["']?\w{1,40}:([^\n"'|]{1,200}?)["']? ?\| ?(?:sudo )?chpasswd`,
  String.raw`\b(?:echo|printf)(?: -n)? ${ARGUMENT} ?\|[^\n|]{0,100}(?:-stdin|sudo -S|kinit)\b`,
  String.raw`(?:^|\n)[\w.*-]{1,100}:(?:\d{4,5}|\*):[\w*-]{1,60}:[\w*-]{1,60}:(\S{1,200})`,
  String.raw`(?:^|\n)[\w.-]{1,60}:((?:\$\w{1,8}\$|\{SHA\})[^\s:]{1,200})`,
  String.raw`\b(?:btoa|b64encode|Buffer\.from)\(b?["']\w{1,40}:([^\s"']{1,200})["']`,
  String.raw`\b(?:[Cc]redentials|[Ll]og ?in(?: with| as)?|[Aa]uth)["']?:? ["'\x60]?[\w@.]{1,40}(?::| / )(?!//)([^\s"'\x60]{3,100})`,
  String.raw`("[^"\n]{1,200}"|'[^'\n]{1,200}')(?: [=!]==? |\.equals\()[\w.$]{0,40}(?:[Pp]assword|[Ss]ecret|pwd)\b(?![.(])`,
  String.raw`(?:pass\w{0,6}|pwd?|secret|token) = (?:%[qQ]?[({[]|qq?[({]|\[\[)([^\n)}\]]{1,200})`,
  String.raw`(?:Password|Secret|Token) +string +\x60[^\n\x60]{0,100}[dD]efault:("[^"\n]{1,200}")`,
  String.raw`(?:\bload\(\w{1,40}|\bgetKey\(\w{1,40}), ("[^"\n]{1,200}")\.toCharArray\(`,
  String.raw`\s(?:-u|--user) ["'][^\s:"']{1,100}:([^\n"']{1,200})["']`,
].map((source) => new RegExp(source, 'dg'));

const CELL = new RegExp(String.raw`(?:${STRING}|[^,|\t()\n])*`, 'y');
const INSERT = /\binsert into [\w."`]{1,100} ?\(([^()]{1,500})\)\s{0,40}values\s{0,40}/gi;

export function findPlacedValues(content: string, syntax: Syntax): Span[] {
  const placed = PLACES.flatMap((place) =>
    [...content.matchAll(place)].flatMap((match) => readCell(match[1] ?? '', match.indices?.[1]?.[0] ?? 0)),
  );
  return [...placed, ...findInInserts(content), ...(syntax === 'code' ? [] : findInTables(content))];
}

/** The password column of a CSV file or a Markdown table. */
function findInTables(content: string): Span[] {
  const spans: Span[] = [];
  let [columns, width]: [number[], number] = [[], 0];
  for (const { 0: line, index } of content.matchAll(/^.*/gm)) {
    const cells = /[,|\t]/.test(line) ? splitCells(line, index) : [];
    if (columns.length > 0 && cells.length === width) {
      spans.push(
        ...cells.flatMap(({ text, start }, at) => (columns.includes(at) ? readCell(text, start) : [])),
      );
    } else {
      const isHeader =
        /^\||^\S+(?: \S+)?[,\t]\S/.test(line.slice(0, 200)) &&
        cells.every(({ text }) => /^[\w "*-]{0,30}$/.test(text));
      [columns, width] = [isHeader ? findColumns(cells) : [], cells.length];
    }
  }
  return spans;
}

function findInInserts(content: string): Span[] {
  return [...content.matchAll(INSERT)].flatMap(({ 0: head, 1: names = '', index }) => {
    const columns = findColumns(splitCells(names, 0));
    const from = index + head.length;
    const rows =
      columns.length > 0
        ? content.slice(from, from + 4000).matchAll(/,?\s*\(((?:'[^'\n]*'|[^()']|\([^()]*\))*)\)/gy)
        : [];
    return [...rows].flatMap((row) =>
      splitCells(
        (row[1] ?? '').replace(/\n|\w+\(\)/g, (part) => ' '.repeat(part.length)),
        from + row.index + row[0].indexOf('(') + 1,
      )
        .filter(({ text }, at) => columns.includes(at) && text.startsWith("'"))
        .flatMap(({ text, start }) => readCell(text, start)),
    );
  });
}

function findColumns(cells: { text: string }[]): number[] {
  return cells.flatMap(({ text }, at) => (rateName(text) === 'sure' ? [at] : []));
}

function splitCells(line: string, offset: number): { text: string; start: number }[] {
  const cells: { text: string; start: number }[] = [];
  for (let at = 0; at <= line.length && line.length <= 2000;) {
    CELL.lastIndex = at;
    const cell = CELL.exec(line)?.[0] ?? '';
    cells.push({ text: cell.trim(), start: offset + at + cell.length - cell.trimStart().length });
    at += cell.length + 1;
  }
  return cells;
}

function readCell(text: string, start: number): Span[] {
  return /^(["'`]).*\1$/.test(text)
    ? pickStringParts(text, start, 'sure')
    : pickLiteralParts(text, start, 'sure');
}
