import { brotliCompressSync, constants } from 'node:zlib';
import { expect, test } from '@jest/globals';
import { digest } from '../../src/domain/digest.js';
import type { TrackedFinding, Tracking } from '../../src/domain/tracking.js';
import { gitLabDialect } from '../../src/hosts/gitlab/dialect.js';
import { writeSummary } from '../../src/pull/publish/summary.js';
import { SUMMARY_ROOM } from '../../src/render/summary.js';
import { packState, STATE_ROOM, unpackState } from '../../src/store/summary-state.js';

const SHA = 'a'.repeat(40);
const AT = '2026-01-02T03:04:05Z';
const PLACE = { file_path: 'zürich/a.js', line_start: 1, line_end: 2 };

function finding(index: number, fields: Partial<TrackedFinding> = {}): TrackedFinding {
  const noise = (salt: string): string => digest([index, salt], 64);
  return {
    ...PLACE,
    id: digest(index, 8),
    side: 'head',
    category: 'security',
    severity: 'major',
    description: ['a', 'b', 'c', 'd'].map(noise).join(' '),
    suggestion: noise('e'),
    confidence: 0.9,
    sources: ['security'],
    also_at: [],
    commit: SHA,
    firstSeen: { ...PLACE, base: SHA, head: SHA, at: AT },
    promptVersion: '1',
    marks: { basePath: 'a.js', copies: 1, neighbours: 'n', leadIn: 'l', change: 'c' },
    votes: [],
    ...fields,
  };
}

const DISMISSED = finding(0, {
  severity: 'info',
  votes: [{ state: 'false_positive', via: 'reaction', by: 'maintainer', at: AT }],
});
const COMMENT = { id: '7', findingIds: [DISMISSED.id], resolved: false };
const comments = [{ ...COMMENT, nodeId: 'node', body: 'Text' }];

test('a state that version 1 wrote is still read', () => {
  const written = [
    'GzcEAGTfvSmi94SdRLblCVhYF8qWLfn2/7e7MSur/3EqB5Ry+S9jDl8F6jYr6FjnrU+tENbcWr6CSAwidZu7s5eMCn5D/R6qNYC1',
    'Burz75zu9F3uDFT49f+fSpcf+H5zBgO79aTvXaMpcqyTpHudgbVAhTC0a4sRDJzXooV04ooonEuiClQPCyXo1q8QFME1gLrutD5c',
    'tPsmJCJK2Hz3eVjkkpqGgSPkhuSlcXI0NNngR/5TRqY4Go1sfSrKmZ0ugsuFi2XyokSUNQo7hxp9sQNLS8l7xOgIMSWb3PDZxyCR',
    'tcQWi1+EGDjGGGwuLcaR++jiupAr3bP3I1LMFJkS555KGto4oRehHASz7YsuaQinodHbTN66ppStb6M0Z4dwlthbocTss7oYW8HQ',
    'E8XUHbFYHKnwugxDgGH5ubWhi9UUxLrCHksPPY+MnRqn2NWx+MCtRWxYMjoUtTiQqeWMzMkfD87TWItOXaHifTFwnq+nrgiYc9CR',
    'VwO8O8/vfNnc59eGe7Hfry9QgS8qQIs9p/Plq+oEleC+RclA3fZakZ0qvDyeuEN7h+4b+opUMTzBXwOH07w/XPhLTkjBAN3Us2Gk',
    'of7pEOyRwibAloX/CDB7PZ2hwmRrqyyP/TA7npYtVOiSMH2Dgu35wpdHmFmy98O8ks256Znc1pyktWctGGjcmf9WyB14PenJmOD1',
    'ryNznS7CQFrChDADuI+yz9H45quBk57n3U0FArykf1//Ag==',
  ].join('');
  expect(unpackState(written)).toEqual({ version: 1, findings: [DISMISSED], comments: [COMMENT] });
});

test('of 500 findings, the commented and the worst are kept, and the summary still fits beside them', () => {
  const critical = finding(1, { severity: 'critical' });
  const findings = [...Array.from({ length: 498 }, (_, index) => finding(index + 2)), critical, DISMISSED];
  const packed = packState({ findings, comments });
  expect(packed.length).toBeLessThanOrEqual(STATE_ROOM);
  expect(unpackState(packed)?.findings.slice(0, 2)).toEqual([DISMISSED, critical]);
  expect(unpackState(packed)?.comments).toEqual([COMMENT]);

  const rules = { fail_on: 'never', max_inline_comments: 15, authors_can_dismiss: false } as const;
  const tracking: Tracking = { author: 'author', rules, findings, comments };
  const usage = { calls: 0, input_tokens: 0, cached_tokens: 0, output_tokens: 0, cost_usd: 0 };
  const facts = { base: SHA, head: SHA, files: [], notices: [], usage, withModels: true, heldBack: 0, ms: 1 };
  const outcome = { ...facts, status: 'complete', awaitsMaintainer: false } as const;
  const summary = writeSummary(
    tracking,
    outcome,
    gitLabDialect('https://git.example/a/b'),
    SUMMARY_ROOM - packed.length,
  );
  expect(summary).toContain(critical.id);
  expect(summary.length + packed.length).toBeLessThanOrEqual(SUMMARY_ROOM);
});

test.each([
  ['a later version', JSON.stringify({ version: 2, findings: [], comments: [] })],
  ['a finding of another shape', JSON.stringify({ version: 1, findings: [{ id: 'a' }], comments: [] })],
  ['one that unpacks to 9 MB', `{"version":1,"findings":[],"comments":[]}${' '.repeat(9_000_000)}`],
])('%s is not used', (_name, json) => {
  expect(
    unpackState(
      brotliCompressSync(json, { params: { [constants.BROTLI_PARAM_QUALITY]: 2 } }).toString('base64'),
    ),
  ).toBeUndefined();
});
