import type { AnalysisProcess } from '../process/analysis-process.js';
import { detectLanguage } from '../syntax/languages.js';
import { faultsByCode, type Linter } from './linter.js';

/** Rules that need neither types nor the project's settings to be right. */
const FAULT_BY_RULE = faultsByCode({
  'runtime-error': [
    'F621',
    'F622',
    'F701',
    'F702',
    'F706',
    'F707',
    'F901',
    'B016',
    'B030',
    'PLE0100',
    'PLE0101',
    'PLE0115',
    'PLE0117',
    'PLE0302',
    'PLE0643',
    'PLE1132',
    'PLE1507',
    'RUF016',
  ],
  'undefined-name': ['F821', 'F823', 'PLE0118'],
  'bad-format-string': [
    'F501',
    'F502',
    'F503',
    'F505',
    'F506',
    'F507',
    'F508',
    'F509',
    'F521',
    'F524',
    'F525',
    'PLE1205',
    'PLE1206',
    'PLE1300',
    'PLE1307',
  ],
  'faulty-condition': ['F631', 'F632', 'F634', 'PLW0129', 'PLW0177', 'PLW0711'],
  'duplicate-definition': ['F601', 'F602', 'PIE794'],
  'unreachable-code': ['B025'],
  'no-effect': ['B002', 'B003', 'B015', 'B029', 'B032'],
  'lost-error': ['B012', 'PLW0133'],
  'shared-mutable-value': ['B006', 'RUF024'],
  'blocked-event-loop': ['ASYNC210', 'ASYNC251'],
  'code-injection': ['S307', 'S506'],
  'command-injection': ['S602', 'S605'],
  'sql-injection': ['S608'],
});

export function ruff(analysis: AnalysisProcess): Linter {
  const rules = [...FAULT_BY_RULE.keys()];
  return {
    name: 'ruff',
    accepts: (path) => detectLanguage(path) === 'python',
    directive: /noqa|ruff\s*:/i,
    lint: ({ text }) => analysis.run('ruff', { text, rules }),
    // The shell rules also fire on a constant command, and say so.
    classifyFault: ({ code, message }) =>
      message.includes('seems safe') ? undefined : FAULT_BY_RULE.get(code),
  };
}
