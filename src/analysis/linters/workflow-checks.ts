import { isAlias, isMap, isPair, isScalar, LineCounter, parseDocument, visit } from 'yaml';
import type { FaultName } from './faults.js';
import { type Diagnostic, type Lint, syntaxProblem } from './linter.js';
import { findExpressions, type Job, listUndeclared, listUntrusted } from './workflow-expressions.js';

const GITHUB_SCRIPT = /^actions\/github-script@/i;

export function checkWorkflow(source: string): Lint {
  const text = source.replaceAll('\r', '\n');
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const error = document.errors.find(({ code }) => code !== 'DUPLICATE_KEY');
  if (error) return syntaxProblem({ line: lineCounter.linePos(error.pos[0]).line, message: error.message });
  const jobs = (document.toJS() as { jobs?: Record<string, Job> } | null)?.jobs ?? {};
  const diagnostics: Diagnostic[] = [];
  const report = (code: FaultName, offset: number, message: string): void =>
    void diagnostics.push({ code, message, line: lineCounter.linePos(offset).line });

  for (const { pos } of document.errors) report('invalid-workflow', pos[0], 'this key is duplicated');
  visit(document, {
    Node(position, found, ancestors): void {
      const node = isAlias(found) ? found.resolve(document) : found;
      const keys = ancestors.filter(isPair).map(({ key }) => String(key));
      const value = position !== 'key' && isScalar(node) ? node.value : undefined;
      if (keys[0] !== 'jobs' || typeof value !== 'string') return;
      const start = found.range?.[0] ?? 0;
      const place = keys.slice(2).join('.');
      if (place === 'needs' && !Object.keys(jobs).some((id) => id.toLowerCase() === value.toLowerCase()))
        report('invalid-workflow', start, `job "${keys[1]}" needs job "${value}", which does not exist`);
      const isCondition = place === 'if' || place === 'steps.if';
      if (isCondition && value.includes('${{') && findExpressions(value)[0] !== value)
        report('faulty-condition', start, 'text or a line break around ${{ }} makes this always true');
      const uses = String(ancestors.filter(isMap).at(-2)?.get('uses'));
      const isScript = place === 'steps.run' || (place === 'steps.with.script' && GITHUB_SCRIPT.test(uses));
      let offset = start - 1;
      for (const expression of isCondition ? [value] : findExpressions(value)) {
        offset = isCondition || isAlias(found) ? start : Math.max(start, text.indexOf('${{', offset + 1));
        for (const name of isScript ? listUntrusted(expression) : [])
          report('workflow-injection', offset, `"${name}" is potentially untrusted`);
        for (const name of listUndeclared(expression, jobs[keys[1] ?? '']))
          report('undefined-workflow-value', offset, `"${name}" is not defined in this job`);
      }
    },
  });
  return { diagnostics };
}
