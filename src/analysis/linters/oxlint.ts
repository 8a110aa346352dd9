import { extname } from 'node:path/posix';
import type { AnalysisProcess } from '../process/analysis-process.js';
import { detectLanguage } from '../syntax/languages.js';
import { faultsByCode, type Linter } from './linter.js';

/** Rules that need neither types nor the project's settings to be right. */
const FAULT_BY_RULE = faultsByCode({
  'runtime-error': [
    'eslint/no-const-assign',
    'eslint/no-import-assign',
    'eslint/no-this-before-super',
    'eslint/no-obj-calls',
    'eslint/no-new-native-nonconstructor',
    'oxc/bad-array-method-on-arguments',
    'oxc/bad-match-all-arg',
    'oxc/bad-replace-all-arg',
    'oxc/number-arg-out-of-range',
    'promise/no-new-statics',
    'unicorn/no-accessor-recursion',
  ],
  'broken-regex': [
    'eslint/no-invalid-regexp',
    'eslint/no-empty-character-class',
    'eslint/no-useless-backreference',
  ],
  'faulty-condition': [
    'eslint/no-constant-binary-expression',
    'eslint/no-unsafe-negation',
    'eslint/use-isnan',
    'eslint/valid-typeof',
    'oxc/bad-char-at-comparison',
    'oxc/bad-comparison-sequence',
    'oxc/bad-min-max-func',
    'oxc/bad-object-literal-comparison',
    'oxc/const-comparisons',
  ],
  'assignment-in-condition': ['eslint/no-cond-assign'],
  'duplicate-definition': [
    'eslint/no-dupe-keys',
    'eslint/no-dupe-class-members',
    'react/jsx-no-duplicate-props',
  ],
  'unreachable-code': ['eslint/no-unreachable', 'eslint/no-dupe-else-if', 'eslint/no-duplicate-case'],
  'no-effect': [
    'eslint/no-self-assign',
    'oxc/uninvoked-array-callback',
    'unicorn/no-invalid-remove-event-listener',
  ],
  'lost-error': ['eslint/no-unsafe-finally', 'oxc/missing-throw'],
  'unsafe-optional-chain': ['eslint/no-unsafe-optional-chaining'],
  'endless-loop': ['eslint/for-direction'],
  'code-injection': ['eslint/no-eval'],
});

/** Lines on which a rule meets an idiom, not a fault. */
const IDIOMS: Record<string, RegExp> = {
  // `while (match = pattern.exec(text))`
  'eslint/no-cond-assign': /\b(?:while|for)\b|[^=!<>]=\s*(?:await\s+)?[\w$.]+[([]/,
  // A `break` after a `return`.
  'eslint/no-unreachable': /^\s*break\b/,
  // Assigning a property to itself runs its setter.
  'eslint/no-self-assign': /\.(?:href|src|width|height|value|innerHTML|scrollTop)\b/,
  // A cast says that the value is there.
  'eslint/no-unsafe-optional-chaining': /\bas\b/,
  // A constant.
  'eslint/no-eval': /\beval\)?\((['"])[^'"]*\1\)/,
};

export function oxlint(analysis: AnalysisProcess): Linter {
  const rules = [...FAULT_BY_RULE.keys()];
  return {
    name: 'oxlint',
    accepts: (path) =>
      ['javascript', 'typescript', 'tsx'].includes(detectLanguage(path) ?? '') && !/\.d\.[cm]?ts$/.test(path),
    directive: /(?:es|ox)lint-(?:dis|en)able/,
    lint: ({ path, text }) => analysis.run('oxlint', { text, extension: extname(path), rules }),
    classifyFault: ({ code }, line) => (IDIOMS[code]?.test(line) ? undefined : FAULT_BY_RULE.get(code)),
  };
}
