import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';

export interface Match {
  kind: string;
  start: number;
  end: number;
  evidence: 'format' | 'name';
}

// `filter-comments` would let a change silence the scanner. The others report ranges that miss the
// credential or swallow the code around it; patterns.ts covers what they look for.
const REPLACED = /-(?:filter-comments|aws|gcp|privatekey|basicauth|database-connection-string)$/;
const RULES = rules.filter((rule) => !REPLACED.test(rule.meta.id));

/**
 * Finds the tokens that secretlint knows by their vendors' formats. Its rules are called directly,
 * because its runner keeps a profile entry for every scan and so grows without bound in a service.
 */
export function findVendorTokens(content: string): Match[] {
  const matches: Match[] = [];
  const source = { content, ext: '', contentType: 'text' } as SecretLintSourceCode;
  for (const rule of RULES) {
    const kind = `${rule.meta.id.replace('@secretlint/secretlint-rule-', '')} token`;
    const context: SecretLintRuleContext = {
      sharedOptions: {},
      createTranslator: () => (messageId) => ({ message: '', messageId: String(messageId), data: undefined }),
      ignore: () => undefined,
      report: ({ range: [start, end] }) => matches.push({ kind, start, end, evidence: 'format' }),
    };
    void rule.create(context, {}).file?.(source);
  }
  return matches;
}
