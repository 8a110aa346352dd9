import { estimateTokens, type Prompt } from '../../domain/agent.js';
import { groupBy, unique } from '../../domain/collections.js';
import { diffText, quoted } from '../../domain/diff-text.js';
import { type FileChange, buildHunks } from '../../domain/file-change.js';
import type { Finding } from '../../domain/finding.js';
import { LIMITS } from '../../domain/limits.js';
import { clip, oneLine } from '../../domain/text.js';
import { describePlace, showAround } from '../prompt-parts/finding-prompt.js';
import { dismissalsText } from '../prompt-parts/lessons.js';
import { indexRemovedCode } from '../prompt-parts/moved-code.js';
import { joinSections, roomFor, section, sharedContext } from '../prompt-parts/shared-context.js';
import type { Workspace } from '../workspace.js';
import type { EditorTask, Known } from './task.js';

export interface EditorBrief extends EditorTask {
  /** The files to show besides those that hold the findings. */
  files: readonly FileChange[];
  wantsOverview: boolean;
  earlierOverview: string | undefined;
}

const MOST_FINDINGS = 80;
const FINDINGS_SHARE = 0.15;
const KNOWN_SHARE = 0.04;
const NARROW_CONTEXT = 3;
const OVERVIEW_TOKENS = 20_000;

/** The editor's prompt, and the findings that it had room for. */
export function buildEditorPrompt(
  workspace: Workspace,
  brief: EditorBrief,
  window: number,
): { prompt: Prompt; shown: Finding[] } {
  const findOrigin = indexRemovedCode(workspace.files);
  let room = roomFor(FINDINGS_SHARE, window);
  const entries = brief.findings
    .slice(0, MOST_FINDINGS)
    .map((finding) => {
      const origin = findOrigin(finding);
      const states = [
        brief.findState(finding),
        brief.isProtected(finding) && 'protected',
        origin && `the same code stood in ${describePlace({ ...origin, side: 'base' })}`,
      ];
      return {
        finding,
        text: describeFinding(
          finding,
          states.filter((state) => typeof state === 'string'),
        ),
      };
    })
    .filter(({ text }) => (room -= text.length) >= 0);
  const shown = entries.map(({ finding }) => finding);
  const reviewed = new Map(workspace.change.files.map((file) => [file.path, file]));
  const holders = shown.flatMap(({ file_path }) => reviewed.get(file_path) ?? []);
  const files = unique([...holders, ...brief.files]);

  const rules = workspace.engine.prompts.text('editor');
  const context = sharedContext(workspace, files, window);
  const paths = files.map(({ path }) => path);
  const past = joinSections([
    section('Known findings of this pull request (data)', brief.known.map(describeKnown).join('\n')),
    dismissalsText(workspace.assignment.lessons, paths),
  ]);
  const task = joinSections([
    section('The findings to edit (data)', entries.map(({ text }) => text).join('\n\n') || 'There are none.'),
    shown.length > 0 ? clip(past, roomFor(KNOWN_SHARE, window)) : '',
    section('The overview', describeOverviewTask(brief)),
  ]);
  const diffRoom = Math.min(
    shown.length > 0 ? LIMITS.diffTokens : OVERVIEW_TOKENS,
    window * LIMITS.windowShare - estimateTokens(rules + context + task),
  );
  const shared = joinSections([context, section('The change (data)', showChange(files, shown, diffRoom))]);
  return { prompt: { rules, shared, task, sharedWithOthers: false }, shown };
}

function describeFinding(finding: Finding, states: readonly string[]): string {
  const { id, category, rule, severity, confidence, sources, title, description, suggestion } = finding;
  const facts = [[category, rule].filter(Boolean).join('/'), severity, `confidence ${confidence}`];
  return [
    `## ${id}: ${describePlace(finding)}`,
    [...facts, `raised by ${sources.join(' and ')}`, ...states].join('; '),
    quoted([title, description, suggestion && `Fix: ${suggestion}`].filter(Boolean).join('\n')),
  ].join('\n');
}

function describeKnown({ finding, state }: Known): string {
  const text = clip(oneLine([finding.title, finding.description].filter(Boolean).join(': ')), 300);
  return `${finding.id} (${state}): ${describePlace(finding)}\n${quoted(text)}`;
}

function describeOverviewTask({ wantsOverview, earlierOverview }: EditorBrief): string {
  if (!wantsOverview) return 'None is wanted: give null.';
  if (!earlierOverview) return 'Write it.';
  return `This was the overview before the latest push (data). You may be shown only the files that have changed since. Repeat it, amended only where they make it false or incomplete.\n${quoted(earlierOverview)}`;
}

/** Each file as fully as room allows. One with no findings gets little context, and comes last. */
function showChange(files: readonly FileChange[], findings: readonly Finding[], maxTokens: number): string {
  const byPath = groupBy(findings, ({ file_path }) => file_path);
  let room = maxTokens;
  const texts = files.flatMap((file, index) => {
    const own = byPath.get(file.path);
    const narrow = (): string => diffText(file, buildHunks(file, NARROW_CONTEXT));
    const around = (count: number) => (): string =>
      unique((own ?? []).map((finding) => showAround(file, finding, count))).join('\n\n');
    const views = own
      ? [
          () => diffText(file, buildHunks(file, LIMITS.contextLines)),
          narrow,
          around(LIMITS.contextLines),
          around(4),
        ]
      : [narrow];
    // The first files must not starve the later ones that hold findings.
    const share = room / Math.sqrt(Math.max(1, byPath.size - index));
    for (const view of views) {
      const text = view();
      if (estimateTokens(text) > share) continue;
      room -= estimateTokens(text);
      return [text];
    }
    return [];
  });
  return texts.join('\n\n');
}
