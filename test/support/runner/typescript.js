import { SourceMap } from 'node:module';
import { fileURLToPath } from 'node:url';
import { transformFileSync } from '@swc/core';

const OPTIONS = { swcrc: false, jsc: { parser: { syntax: 'typescript' }, target: 'es2023' } };
const maps = new Map();

export function compile(url, sourceMaps = false) {
  return transformFileSync(fileURLToPath(url), { ...OPTIONS, sourceMaps });
}

/** Points a stack trace at the TypeScript. Node's own option would read the map of every package that loads. */
export function mapStack(stack) {
  return stack.replace(/(file:\/\/\S+\.ts):(\d+):(\d+)/g, (_place, url, line, column) => {
    if (!maps.has(url)) maps.set(url, new SourceMap(JSON.parse(compile(url, true).map)));
    const { originalLine, originalColumn } = maps.get(url).findEntry(line - 1, column - 1);
    return `${fileURLToPath(url)}:${originalLine + 1}:${originalColumn + 1}`;
  });
}
