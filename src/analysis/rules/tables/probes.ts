/** Pieces of attacks that a pattern is tried on. They are short, so that a slow pattern still ends. */
export const PROBES = [
  ['javascript:a', 'JavaScript:a', ' javascript:a', 'java\tscript:a', 'vbscript:a', 'data:text/html,a'],
  ['<script>', '<SCRIPT>', '<script a>', '</script >', '<', '"', "'"],
  ['../a', '..\\a', 'a/../a', 'a\\..\\a', 'a/..', '%2e%2e/a', '%2E%2E/a', '//a.test', '/\\a.test'],
  ['a;a', 'a|a', 'a&a', 'a`a`', 'a$(a)', 'a\na', 'a\\a'],
  ['__proto__', 'constructor', 'prototype'],
].flat();

/** Harmless texts. A pattern that looks for attacks matches none of them. */
export const HARMLESS = ['a', 'a1', 'A'];

/** The name of a pattern, or of the function around it, that says that it looks for attacks. */
export const SCREENS =
  /unescaped|(?<!un)escap(?!ed)|saniti[sz]|unsafe|invalid|illegal|forbid|danger|(?:black|deny|block)_?list|xss|travers/i;
