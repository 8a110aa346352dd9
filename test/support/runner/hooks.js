// Module hooks that let Node import the tests and the source as TypeScript.
import { existsSync } from 'node:fs';
import { compile } from './typescript.js';

const SOURCE = new URL('../../../src/', import.meta.url).href;
const found = (url) => ({ url: new URL(url, import.meta.url).href, shortCircuit: true });

export function resolve(specifier, context, nextResolve) {
  const { parentURL = '' } = context;
  if (specifier === '@jest/globals') return found('globals.js');
  if (parentURL.startsWith(SOURCE) && specifier.endsWith('/analysis-process.js'))
    return found('shared-analysis.ts');
  if (/\/(?:src\/git\/git|run-git)\.ts$/.test(parentURL) && specifier.endsWith('/launch.js'))
    return found('shared-shells.ts');
  if (parentURL.endsWith('.ts') && specifier.startsWith('.')) {
    const source = new URL(specifier.replace(/\.js$/, '.ts'), parentURL);
    if (existsSync(source)) return found(source);
  }
  return nextResolve(specifier, context);
}

export function load(url, context, nextLoad) {
  if (!url.endsWith('.ts')) return nextLoad(url, context);
  return { format: 'module', source: compile(url).code, shortCircuit: true };
}
