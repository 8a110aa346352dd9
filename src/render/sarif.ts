import type { Log, Notification, PhysicalLocation, ReportingDescriptor, Result } from 'sarif';
import { mapToHeadLine } from '../domain/change.js';
import { groupBy } from '../domain/collections.js';
import type { FileChange } from '../domain/file-change.js';
import { type Finding, OTHER_RULE, type Place, type Severity, worstFirst } from '../domain/finding.js';
import { listWithNotes } from '../domain/groups.js';
import type { Review } from '../domain/report.js';
import { clip, oneLine, plural } from '../domain/text.js';
import { VERSION } from '../version.js';
import { capitalised, describeKind, describeLines } from './phrases.js';

// GitHub code scanning keeps 5,000 results of a run and 100 locations of a result, and refuses a file of
// over 10 MB gzipped. Results are counted before compression, with room left for their rules.
const MOST_RESULTS = 5000;
const MOST_RELATED = 99;
const MOST_RESULT_BYTES = 8_000_000;
const LONGEST_RULE_NAME = 255;

const LEVELS = { critical: 'error', major: 'error', minor: 'warning', info: 'note' } as const;
/** Within the bands that GitHub shows as critical, high, medium and low. */
const SECURITY_SCORES: Record<Severity, string> = {
  critical: '9.5',
  major: '8.0',
  minor: '5.5',
  info: '2.0',
};

type Files = ReadonlyMap<string, FileChange>;

/** A SARIF 2.1.0 log. Each occurrence is a result, because each has its own fingerprint and fix. */
export function renderSarif(review: Review, files: Files): string {
  const findings = listWithNotes(review).toSorted(worstFirst);
  let bytes = 0;
  const results = findings
    .slice(0, MOST_RESULTS)
    .map((finding) => toResult(finding, files.get(finding.file_path)))
    .filter((result) => (bytes += Buffer.byteLength(JSON.stringify(result))) <= MOST_RESULT_BYTES);
  const rules = [...groupBy(findings.slice(0, results.length), describeKind).values()].map(([worst]) =>
    toRule(worst),
  );
  const log: Log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'diffjury', semanticVersion: VERSION, rules } },
        invocations: [
          {
            executionSuccessful: review.status === 'complete',
            toolExecutionNotifications: listNotifications(review, findings.length - results.length),
          },
        ],
        results,
        properties: { status: review.status, base: review.base, head: review.head, risk: review.risk },
      },
    ],
  };
  return `${JSON.stringify(log, undefined, 2)}\n`;
}

/** A rule is shared by many results, so it takes none of its words from one. */
function toRule(worst: Finding): ReportingDescriptor {
  const { category, severity, rule = OTHER_RULE } = worst;
  const name = clip(capitalised(rule === OTHER_RULE ? category : `${category}: ${rule}`), LONGEST_RULE_NAME);
  return {
    id: describeKind(worst),
    shortDescription: message(name),
    fullDescription: message(`${name}, found by diffjury in a change.`),
    help: message('Each result says what goes wrong, and how to fix it.'),
    defaultConfiguration: { level: LEVELS[severity] },
    properties: { tags: [category], ...securityScore(worst) },
  };
}

function toResult(finding: Finding, file: FileChange | undefined): Result {
  const { id, title, description, suggestion, severity, side, replacement } = finding;
  const location = toLocation(side === 'head' ? finding : whereItStood(finding, file));
  const sentences = [
    title?.replace(/[^.!?]$/, '$&.'),
    description,
    side === 'base' && `This is about removed code, at line ${describeLines(finding)} of the base.`,
    suggestion && `Fix: ${suggestion}`,
  ];
  return {
    ruleId: describeKind(finding),
    level: LEVELS[severity],
    message: message(sentences.filter(Boolean).join(' ')),
    locations: [{ physicalLocation: location }],
    relatedLocations: finding.also_at
      .slice(0, MOST_RELATED)
      .map((place, index) => ({ id: index + 1, physicalLocation: toLocation(place) })),
    // GitHub reads only the first of these names.
    partialFingerprints: { primaryLocationLineHash: id, 'diffjury/v1': id },
    ...(finding.replacement_applies &&
      replacement !== undefined && {
        fixes: [
          {
            description: message(suggestion || 'Apply the replacement.'),
            artifactChanges: [
              {
                artifactLocation: location.artifactLocation,
                replacements: [
                  {
                    deletedRegion: location.region,
                    insertedContent: {
                      text: file?.head.hasCrlf ? replacement.replaceAll('\n', '\r\n') : replacement,
                    },
                  },
                ],
              },
            ],
          },
        ],
      }),
    properties: {
      severity,
      confidence: finding.confidence,
      sources: finding.sources,
      ...securityScore(finding),
    },
  };
}

/** A log describes one version of the code, so removed lines are shown at the line that took their place. */
export function whereItStood({ file_path, line_start }: Place, file: FileChange | undefined): Place {
  const line = Math.max(
    1,
    Math.min(mapToHeadLine(file?.edits ?? [], line_start), file?.head.lines.length ?? 1),
  );
  return { file_path, line_start: line, line_end: line };
}

function toLocation(place: Place): Required<Pick<PhysicalLocation, 'artifactLocation' | 'region'>> {
  return {
    artifactLocation: {
      uri: place.file_path.split('/').map(encodeURIComponent).join('/'),
      uriBaseId: '%SRCROOT%',
    },
    region: { startLine: place.line_start, endLine: place.line_end },
  };
}

function listNotifications({ status, notices }: Review, leftOut: number): Notification[] {
  const notify = (level: Notification.level, text: string): Notification => ({
    level,
    message: message(text),
  });
  return [
    ...(status === 'complete'
      ? []
      : [notify('error', status === 'failed' ? 'The review failed.' : 'The review is partial.')]),
    ...(leftOut > 0
      ? [
          notify(
            'warning',
            `${plural(leftOut, 'finding')}, the least severe, did not fit code scanning's limits.`,
          ),
        ]
      : []),
    ...notices.map((notice) => notify('warning', notice)),
  ];
}

function securityScore({ category, severity }: Finding): Record<string, string> {
  return category === 'security' ? { 'security-severity': SECURITY_SCORES[severity] } : {};
}

/** Even in plain text, SARIF reads `{0}` as a placeholder and `[text](target)` as a link. */
function message(text: string): { text: string } {
  return {
    text: oneLine(text)
      .replace(/[{}]/g, '$&$&')
      .replace(/[\\[\]]/g, '\\$&'),
  };
}
