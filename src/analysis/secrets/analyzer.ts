import type { Analyzer } from '../../domain/analyzer.js';
import type { FileChange } from '../../domain/file-change.js';
import type { Claim } from '../../domain/finding.js';
import type { SecretSpot } from '../../domain/snapshot.js';
import { isTestPath } from '../paths.js';

export const CREDENTIAL_RULE = 'hardcoded-secret';

/** No vendor issues these, so in a test they were nearly always made for it. */
const MADE_FOR_TESTS = ['password in a URL', 'private key'];

export const secretScanner: Analyzer = {
  name: 'secrets',
  readsEverything: true,
  accepts: (file) => file.head.secrets.length > 0,
  analyze: (files) => Promise.resolve(files.map((file) => ({ claims: addedSecrets(file) }))),
};

function addedSecrets(file: FileChange): Claim[] {
  const known = new Set(file.base.secrets.map((secret) => secret.fingerprint));
  const isExample = isTestPath(file.path) || /\.(?:example|sample|template)\b/i.test(file.path);
  return file.head.secrets
    .filter(
      (secret) =>
        !known.has(secret.fingerprint) &&
        isWorthReporting(secret, isExample || file.kind === 'documentation'),
    )
    .map((secret) => {
      const certain = secret.evidence === 'format' && !isExample;
      return {
        file_path: file.path,
        line_start: secret.firstLine,
        line_end: secret.lastLine,
        side: 'head',
        source: secretScanner.name,
        category: 'security',
        rule: CREDENTIAL_RULE,
        severity: certain
          ? 'critical'
          : isExample && MADE_FOR_TESTS.includes(secret.kind)
            ? 'minor'
            : 'major',
        confidence: certain ? 0.95 : 0.7,
        title: `Credential committed (${secret.kind})`,
        description:
          'Anyone who can read the repository can use this credential, and it stays in the history after the line is removed.',
        suggestion: 'Revoke it, then read its replacement from the environment or a secret store.',
      };
    });
}

function isWorthReporting(secret: SecretSpot, amongExamples: boolean): boolean {
  if (secret.looks === 'placeholder') return false;
  return !amongExamples || (secret.looks === 'real' && secret.evidence === 'format');
}
