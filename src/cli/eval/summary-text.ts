import { unique } from '../../domain/collections.js';
import { plural } from '../../domain/text.js';
import type { Accuracy } from '../../eval/accuracy.js';
import type { Result, Settings } from '../../eval/result.js';
import type { Evaluation } from '../../eval/saved.js';
import { type Rate, summarise, type Summary } from '../../eval/summary.js';
import { linesText, safe, seconds, table } from '../layout.js';
import { amount, dollars, estimateText, usageText } from './phrases.js';
import { nameResult } from './results-text.js';

const PARTS = ['analyzers', 'editor', 'verifier', 'tools', 'specialists'] as const;

export function summaryText({ settings, results }: Evaluation): string {
  const summary = summarise(results);
  return [
    linesText([headline(summary, settings), ...results.flatMap(troubleIn)]),
    summary.overall.recall ? accuracyTable(summary) : findingsTable(summary),
    ...(settings.reverse ? [] : [ratesTable(summary)]),
    linesText(footnotes(summary)),
  ].join('\n');
}

function headline({ cases, runs, incomplete_runs }: Summary, settings: Settings): string {
  const { models, judge, reverse, plain } = settings;
  const off = PARTS.filter((part) => !settings[part]);
  return safe(
    [
      plural(cases, 'case'),
      runs > cases && `${runs / cases} runs each`,
      reverse && 'reversed',
      models ? `reviewed by ${unique([models.large, models.small]).join(' and ')}` : 'with no model',
      plain ? 'with one plain prompt' : off.length > 0 && `without ${off.join(' or ')}`,
      judge && `judged by ${judge}`,
      incomplete_runs > 0 && `${plural(incomplete_runs, 'review')} incomplete`,
    ]
      .filter(Boolean)
      .join(', ') + '. Brackets hold 95% intervals.',
  );
}

function troubleIn(result: Result): string[] {
  const { status, error, notices, warnings, side_effects } = result;
  return [
    ...(status === 'complete' ? [] : [`${status}. ${error ?? notices.join(' ')}`]),
    ...(result.run === 1 ? warnings : []),
    ...side_effects,
  ].map((trouble) => `  ${nameResult(result)}: ${safe(trouble)}`);
}

function accuracyTable({ overall, comments_alone, notes, by_category, by_reviewer }: Summary): string {
  const row = ([name, each]: [string, Accuracy]): string[] => [
    name,
    ...[each.matched, each.missed, each.unlabelled].map(amount),
    ...[each.precision, each.recall, each.f1].map(estimateText),
  ];
  const columns = ['matched', 'missed', 'unlabelled', 'precision', 'recall', 'F1'];
  const reviewers = Object.entries(by_reviewer).map(row);
  return table([
    ['Category', ...columns],
    ...Object.entries(by_category).map(row),
    row(['all', overall]),
    ...(notes > 0 ? [row(['comments alone', comments_alone])] : []),
    ...(reviewers.length > 0 ? [[], ['Reviewer', ...columns], ...reviewers] : []),
  ]);
}

function ratesTable(summary: Summary): string {
  const repeat = summary.runs / summary.cases;
  const rates: [string, Rate][] = [
    ['Cases with a label found', summary.cases_found],
    ['Clean changes left alone', summary.clean_changes_left_alone],
    ['Silent places kept', summary.silent_places_kept],
    [repeat > 1 ? `pass@${repeat} (some run passed)` : 'Cases passed', summary.pass_at_k],
  ];
  if (repeat > 1) rates.push([`pass^${repeat} (every run passed)`, summary.pass_all_k]);
  return table([
    ...rates.filter(([, { total }]) => total > 0).map(rateRow),
    ['Unlabelled findings per change', amount(summary.unlabelled_per_change)],
  ]);
}

function findingsTable({ changes_with_finding: { overall, by_category } }: Summary): string {
  return table([
    ['Category', 'changes with a finding', 'share'],
    ...Object.entries(by_category).map(rateRow),
    rateRow(['any', overall]),
  ]);
}

function rateRow([name, { hits, total, share }]: [string, Rate]): string[] {
  return [name, `${amount(hits)} of ${amount(total)}`, estimateText(share)];
}

function footnotes(summary: Summary): string[] {
  const { usage, judge_usage, median_review: median, labels_needing_judge: unscored } = summary;
  const { refused_tool_calls: refused, side_effects } = summary;
  const tools = Object.entries(summary.tools).map(([name, calls]) => `${name} ${amount(calls)}`);
  const spending = usage.calls > 0 ? `, ${amount(median.tokens)} tokens, ${dollars(median.cost_usd)}` : '';
  return [
    summary.notes > 0 && `Among the findings: ${plural(summary.notes, 'note')}.`,
    unscored > 0 && `Not scored: ${plural(unscored, 'label')} with no lines. Add --judge.`,
    `Median review: ${seconds(median.ms)}${spending}. All reviews: ${seconds(summary.total_ms)}.`,
    usage.calls > 0 && `Reviewers: ${usageText(usage)}.`,
    judge_usage.calls > 0 && `Judge: ${usageText(judge_usage)}.`,
    usage.calls > 0 && `Tool calls: ${safe(tools.join(', ')) || 'none'}.`,
    refused > 0 && `Refused: ${plural(refused, 'call')} to tools outside the allow-list.`,
    `Side effects: ${side_effects || 'none'}.`,
  ].filter((line) => line !== false);
}
