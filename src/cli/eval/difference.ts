import { plural, some } from '../../domain/text.js';
import type { CaseDifference, Difference, CaseResult } from '../../eval/compare.js';
import type { Output } from '../context.js';
import { linesText, percent, safe, table } from '../layout.js';
import type { SharedOptions } from './options.js';
import { amount, labelText } from './phrases.js';

const COUNTS: [keyof CaseResult, string][] = [
  ['matched', 'found'],
  ['unlabelled', 'unlabelled'],
  ['silent_flagged', 'silent places flagged'],
  ['incomplete', 'incomplete'],
];

/** Says why on `stderr`, if it does. */
export function failsGate({ measures }: Difference, options: SharedOptions, stderr: Output): boolean {
  const falls = measures
    .filter(({ regressed }) => regressed)
    .map(({ name, before, after }) => `${name} fell from ${percent(before)} to ${percent(after)}`);
  if (!options.failOnRegression || falls.length === 0) return false;
  stderr.write(`The gate failed: ${falls.join('; ')}.\n`);
  return true;
}

export function differenceText(difference: Difference): string {
  const { cases, not_compared, settings_changed, measures, p_value } = difference;
  const verdicts = (['better', 'worse', 'mixed', 'same'] as const).map(
    (verdict) => `${cases.filter((each) => each.verdict === verdict).length} ${verdict}`,
  );
  return [
    linesText([
      `${plural(cases.length, 'case')} compared: ${verdicts.join(', ')} (sign test: p = ${p_value.toFixed(3)}).`,
      ...(settings_changed.length > 0 ? [`Settings that differ: ${settings_changed.join(', ')}.`] : []),
      ...(not_compared.length > 0 ? [`Added, removed or edited: ${safe(some(not_compared, 10))}.`] : []),
      ...cases.filter(({ verdict }) => verdict !== 'same').flatMap(caseLines),
    ]),
    table([
      ['Measure', 'before', 'after'],
      ...measures
        .filter(({ before, after }) => before !== null || after !== null)
        .map((each) => [
          each.name,
          percent(each.before),
          percent(each.after),
          each.regressed ? 'regressed' : '',
        ]),
    ]),
  ].join('\n');
}

function caseLines({ id, verdict, before, after, gained, lost }: CaseDifference): string[] {
  const moves = COUNTS.filter(([key]) => before[key] !== after[key]).map(
    ([key, name]) => `${name} ${amount(before[key])} -> ${amount(after[key])}`,
  );
  return [
    `  ${safe(id)}: ${[verdict, ...moves].join(', ')}`,
    ...gained.map((label) => `    gained  ${labelText(label)}`),
    ...lost.map((label) => `    lost    ${labelText(label)}`),
  ];
}
