import { expect, test } from '@jest/globals';
import { forLog } from '../../src/render/log.js';

test.each([
  ['a\x1b[2Kb\rc\x9b', 'a\uFFFD[2Kb\uFFFDc\uFFFD'],
  ['one\r\n  ::error::two', 'one\n  \\::error::two'],
  ['{"path":"##[error]x"}', '{"path":"##\\[error]x"}'],
  ['std::vector', 'std::vector'],
])('%j stays text in a log', (text, shown) => expect(forLog(text)).toBe(shown));
