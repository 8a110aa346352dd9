import { type Claim, OTHER_RULE, type Place, type Severity } from '../../domain/finding.js';
import { clip, oneLine } from '../../domain/text.js';
import { maskSecrets } from '../secrets/mask.js';
import type { SarifResult, SarifRule, SarifRun } from './schema.js';

/** A claim, but for its place. */
export type Statement = Omit<Claim, keyof Place>;

const BY_LEVEL = { error: 'major', warning: 'minor', note: 'info', none: 'info' } as const;
/** The bands of CVSS, which GitHub's code scanning uses too. Semgrep may write a band's name. */
const SECURITY_BANDS: { name: string; from: number; severity: Severity }[] = [
  { name: 'critical', from: 9, severity: 'critical' },
  { name: 'high', from: 7, severity: 'major' },
  { name: 'medium', from: 4, severity: 'minor' },
  { name: 'low', from: 0.1, severity: 'info' },
];
const CONFIDENCE = new Map([
  ['very-high', 0.95],
  ['high', 0.85],
  ['medium', 0.7],
  ['low', 0.4],
]);
const USUAL_CONFIDENCE = 0.8;
const CATEGORIES: [category: string, tag: RegExp][] = [
  ['security', /^(?:security|owasp|cwe-|vulnerability)/i],
  ['performance', /^(?:performance|efficiency)$/i],
  ['correctness', /^(?:correctness|reliability)$/i],
  ['style', /^(?:style|maintainability|readability|best-practice)$/i],
];

/** What a result says, in diffjury's terms. */
export function readStatement(result: SarifResult, run: SarifRun): Statement {
  const rule = findRule(result, run);
  const tool = run.tool.driver.name;
  const id = result.ruleId ?? result.rule?.id ?? rule?.id ?? '';
  const tags = [result, rule].flatMap((holder) => holder?.properties?.tags ?? []);
  const score = result.properties?.['security-severity'] ?? rule?.properties?.['security-severity'] ?? '';
  const band = SECURITY_BANDS.find(
    ({ name, from }) => Number(score) >= from || String(score).toLowerCase() === name,
  );
  // Semgrep calls every rule very precise, and keeps the rule's own confidence in a tag.
  const precision = /^(\w+) confidence$/im.exec(tags.join('\n'))?.[1] ?? rule?.properties?.precision ?? '';
  const description = messageText(result, rule, run) || `${tool} reports ${id || 'a problem'} here.`;
  const heading = rule?.shortDescription?.text;
  return {
    source: slug(tool) || 'sarif',
    rule: ruleName(id),
    category: band
      ? 'security'
      : (CATEGORIES.find(([, tag]) => tags.some((each) => tag.test(each)))?.[0] ?? 'correctness'),
    severity: band?.severity ?? BY_LEVEL[result.level ?? rule?.defaultConfiguration?.level ?? 'warning'],
    confidence: CONFIDENCE.get(precision.toLowerCase()) ?? USUAL_CONFIDENCE,
    title: oneLine(prose(heading && !heading.endsWith(id) ? heading : firstSentence(description), 140)),
    description: prose(description, 1500),
    suggestion: prose(
      readAdvice(result, rule, description) || `See what ${tool} documents for ${id || 'this rule'}.`,
      1000,
    ),
  };
}

/** CodeQL keeps its rules in the query packs, which it lists as extensions. */
function findRule({ rule, ruleId, ruleIndex }: SarifResult, { tool }: SarifRun): SarifRule | undefined {
  const { index = -1, name } = rule?.toolComponent ?? {};
  const owner = tool.extensions[index] ?? tool.extensions.find((each) => each.name === name) ?? tool.driver;
  const id = ruleId ?? rule?.id;
  const indexed = owner.rules[rule?.index ?? ruleIndex ?? -1];
  if (id === undefined || indexed?.id === id) return indexed;
  const owners = [owner, tool.driver, ...tool.extensions];
  return owners.map(({ rules }) => rules.find((each) => each.id === id)).find(Boolean) ?? indexed;
}

function messageText({ message }: SarifResult, rule: SarifRule | undefined, run: SarifRun): string {
  const { id = '', arguments: values } = message;
  const stored = rule?.messageStrings?.[id] ?? run.tool.driver.globalMessageStrings?.[id];
  const template = message.text ?? message.markdown ?? stored?.text ?? '';
  const filled =
    values.length === 0
      ? template
      : template.replace(/\{\{|\}\}|\{(\d+)\}/g, (whole, at?: string) =>
          at ? (values[Number(at)] ?? whole) : whole.charAt(0),
        );
  // `[text](1)` points at one of the result's related locations. Code such as `calls[name](1)` does not.
  return filled.replace(/(?<![\w\])\\])\[((?:\\.|[^\\[\]]){1,200})\]\(\d+\)/g, '$1').trim();
}

/** A CodeQL rule's help is a whole page, of which one section says what to do. Semgrep's repeats the message. */
function readAdvice(
  { fixes }: SarifResult,
  rule: SarifRule | undefined,
  description: string,
): string | undefined {
  const help = rule?.help?.text ?? '';
  const recommendation = /^#+ Recommendation\s+([^]*?)(?:\n#|$(?![^]))/m.exec(help)?.[1];
  const advice = fixes[0]?.description?.text ?? recommendation ?? help;
  return advice.replace(description, '').trim();
}

/** Semgrep's ids are long dotted paths, of which the last part is the name. */
function ruleName(id: string): string {
  const name = slug(id.split('.').length > 2 ? id.slice(id.lastIndexOf('.') + 1) : id);
  return name || OTHER_RULE;
}

function slug(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^a-z0-9+./]+/g, '-')
    .slice(0, 60)
    .replace(/^-|-$/g, '');
}

function firstSentence(text: string): string {
  return text.split(/\.\s|\.$|\n/, 1)[0] || text;
}

function prose(text: string, length: number): string {
  return clip(maskSecrets(text.trim()), length);
}
