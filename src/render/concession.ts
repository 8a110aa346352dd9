import type { Finding } from '../domain/finding.js';
import { some } from '../domain/text.js';
import type { Withdrawal } from '../domain/tracking.js';
import { code, fenced, paragraphs, prose, visible, withoutAddresses } from './markdown.js';

type Named = Pick<Finding, 'id'>;

/** Why a finding that was conceded is not withdrawn. Each follows "It stays open, since". */
export const KEPT = {
  edited: 'that comment was edited, and its words may be those of someone else',
  proof: 'a secret or a traced flow is not withdrawn on an argument',
  unquoted: 'a second look could quote no code that rules it out',
  unchecked: 'it did not get a second look',
  overtaken: 'a newer commit was reviewed meanwhile',
} as const;

export function describeWithdrawal({ id }: Named, { reason, evidence }: Withdrawal): string {
  const lines = withoutAddresses(evidence.quote).split(/\r?\n/);
  // GitLab runs a line such as `/merge` as a command, and none that is indented.
  const quote = lines.map((line) => ` ${visible(line.replaceAll('\t', '  '))}`).join('\n');
  return paragraphs([
    `**Withdrawn:** ${code(id)}. ${prose(reason)} This code in ${code(evidence.path)} shows it:`,
    fenced(quote),
  ]);
}

/** For someone who may dismiss them. `cause` is plain text. */
export function describeKept(findings: readonly Named[], cause: string): string {
  const verb = findings.length > 1 ? 'stay' : 'stays';
  const names = some(
    findings.map(({ id }) => code(id)),
    10,
  );
  return `${names} ${verb} open, since ${prose(cause.replace(/\.$/, ''))}. If you are sure, comment ${writeDismissal(findings)}.`;
}

/** For someone who may not. `refusal` is Markdown that says who can. */
export function explainWhoMay(findings: readonly Named[], refusal: string): string {
  return `The finding stays open, since it is withdrawn only for someone who could dismiss it. ${refusal} They can reply here, or comment ${writeDismissal(findings)}.`;
}

export function explainReaction(by: string, refusal: string): string {
  return `The reaction of ${code(by)} does not count, so the finding stays open. ${refusal}`;
}

/** `refusal` is given where the person who resolved it could not have dismissed it either. */
export function explainResolution(isBlocking: boolean, refusal: string | undefined): string {
  return [
    `Resolving this thread does not clear the finding${isBlocking ? ', because it blocks the check' : ''}.`,
    'It stays open until it is fixed, or dismissed with a 👎 on it.',
    refusal && `Yours would not count. ${refusal}`,
  ]
    .filter(Boolean)
    .join(' ');
}

function writeDismissal([first]: readonly Named[]): string {
  return code(`/diffjury dismiss ${first?.id} why`);
}
