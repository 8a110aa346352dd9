import { expect, it } from '@jest/globals';
import { readDiffLines } from '../../../src/hosts/gitea/diff.js';
import type { LineComment } from '../../../src/hosts/gitea/reviews.js';
import { chooseState } from '../../../src/hosts/gitea/statuses.js';
import { addThreadNote, assignThreads } from '../../../src/hosts/gitea/threads.js';

const FINDING = 'A fault.\n\n<!-- diffjury:v1 findings=0a1b2c3d -->';

/** Comments on one line, whose ids count from 1. */
function listThreadIds(
  ...comments: [login: string, review: number, body: string, commit?: string][]
): number[] {
  const onLine = comments.map(([login, review, body, commit_id = 'first'], index): LineComment => ({
    id: index + 1,
    user: { id: 1, login },
    body,
    created_at: '',
    updated_at: '',
    pull_request_review_id: review,
    path: 'a.js',
    commit_id,
    position: 3,
    original_position: 0,
  }));
  return assignThreads(onLine, 'bot').map(({ threadId }) => threadId);
}

it('two findings on a line are two threads, and each reply stays with its own', () => {
  expect(
    listThreadIds(
      ['bot', 1, FINDING],
      ['bot', 2, FINDING],
      ['author', 1, 'Why?'],
      ['author', 2, 'And this?'],
      ['bot', 3, addThreadNote(1, 'Because.')],
      ['author', 3, 'I see.'],
    ),
  ).toEqual([1, 2, 1, 2, 1, 1]);
});

it('a new review joins the thread on its line, unless that is now other code', () => {
  expect(listThreadIds(['bot', 1, FINDING], ['author', 2, 'Why?'], ['author', 3, 'New', 'second'])).toEqual([
    1, 1, 3,
  ]);
});

it("only the bot can say which thread a reply is in, or start a finding's", () => {
  expect(listThreadIds(['bot', 1, FINDING], ['outsider', 2, addThreadNote(9, FINDING)])).toEqual([1, 1]);
});

it('a diff gives the lines of deleted, renamed and quoted files', () => {
  const diff = [
    'diff --git a/gone.js b/gone.js\ndeleted file mode 100644\n--- a/gone.js\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n',
    'diff --git a/logo.png b/logo.png\nBinary files a/logo.png and b/logo.png differ\n',
    'diff --git a/old.js "b/\\303\\244 b.js"\nrename from old.js\nrename to "\\303\\244 b.js"\n',
    '--- a/old.js\n+++ "b/\\303\\244 b.js"\t\n@@ -4 +4,2 @@\n a\n+b\n',
  ];
  expect(Object.fromEntries(readDiffLines(diff.join('')))).toEqual({
    'gone.js': { base: [{ first: 1, last: 1 }], head: [] },
    'ä b.js': { base: [{ first: 4, last: 4 }], head: [{ first: 4, last: 5 }] },
  });
});

it.each([
  [{}, 'pending'],
  [{ conclusion: 'failure' }, 'failure'],
  [{ conclusion: 'neutral' }, 'success'],
  [{ conclusion: 'skipped' }, 'success'],
  [{ conclusion: 'neutral', isIncomplete: true }, 'error'],
  [{ conclusion: 'cancelled' }, 'error'],
] as const)('a check of %j is the status %s', (state, status) => {
  expect(chooseState({ title: '', summary: '', ...state })).toBe(status);
});
