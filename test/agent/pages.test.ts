import { expect, test } from '@jest/globals';
import { cutPage } from '../../src/agent/tools/pages.js';

const text = 'a line\n'.repeat(2000);

test.each(['tracker__get_issue', 'files__read_file', 'list_files'])('%s keeps the short page', (tool) => {
  const page = cutPage({ id: 'abc', tool, text }, 0);
  expect(page.length).toBeLessThanOrEqual(8000);
  expect(page).toMatch(/call read_more with \{"id": "abc", "offset": \d+\}/);
});
