import { expect, test } from '@jest/globals';
import { parseConfig } from '../../src/config/parse-config.js';

test.each([
  ['shadow: ture', true],
  ['Shadow-Mode: yes', true],
  ['shadow = true', true],
  ['shadow: true\nignore: [*.md]', true],
  ['shadow: false\nignore: [*.md]', false],
  ['# shadow: true\nfail_on: majr', false],
  ['fail_on: majr\ninstructions:\n  - text: |\n      shadow: none, in buttons\n    paths: ["*.css"]', false],
])('a file with a fault, %j, leaves shadow mode on: %j', (text, shadow) => {
  const { config, notices } = parseConfig({ path: '.diffjury.yml', text });

  expect([config.shadow, notices.length]).toEqual([shadow, 1]);
});
