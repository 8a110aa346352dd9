export type Job = { needs?: unknown; steps?: { id?: unknown }[] } | null;

const UNTRUSTED =
  /^github\.(?:head_ref|event\.(?:(?:issue|pull_request|discussion|comment|review|review_comment)\.(?:title|body)|pull_request\.head\.(?:ref|label|repo\.default_branch)|(?:head_commit|commits\.\*)\.(?:message|author\.(?:name|email))|pages\.\*\.page_name))$/;
/** These give a boolean, whatever text they are given. */
const PREDICATES = /\b(?:contains|startswith|endswith)\s*\((?:[^()]|\([^()]*\))*\)/g;

export function findExpressions(text: string): string[] {
  return text.match(/\$\{\{(?:'[^']*'|[^'])*?\}\}/g) ?? [];
}

export function listUntrusted(expression: string): string[] {
  const names = normalise(expression).replace(PREDICATES, '');
  return names.split(/[^\w.*-]+/).filter((name) => UNTRUSTED.test(name));
}

/** Only what the job itself declares: what GitHub or an action provides may be newer than this code. */
export function listUndeclared(expression: string, job?: Job): string[] {
  const steps = [job?.steps].flat().map((step) => `steps.${String(step?.id)}`);
  const needs = [job?.needs].flat().map((id) => `needs.${String(id)}`);
  const names = normalise(expression).match(/(?<![\w.-])(?:steps|needs)\.[\w-]+/g) ?? [];
  return names.filter((name) => ![...steps, ...needs].some((known) => known.toLowerCase() === name));
}

/** Drops strings, and writes `A['b'][0]` as `a.b.*`. */
function normalise(expression: string): string {
  const dotted = expression.toLowerCase().replace(/\[\s*'([\w-]+)'\s*\]/g, '.$1');
  return dotted.replace(/'[^']*'/g, '').replace(/\[[^\]]*\]/g, '.*');
}
