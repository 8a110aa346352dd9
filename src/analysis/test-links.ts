import { posix } from 'node:path';
import { groupBy } from '../domain/collections.js';
import { isTestPath } from './paths.js';

/** Pairs each test with the source file that it is named after: of several, the one whose path is most alike. */
export function linkTests(paths: readonly string[]): [test: string, source: string][] {
  const sources = groupBy(
    paths.filter((path) => !isTestPath(path)),
    stripTestAffixes,
  );
  return paths.filter(isTestPath).flatMap((test): [string, string][] => {
    const folders = new Set(test.split('/'));
    const likeness = (path: string): number => path.split('/').filter((name) => folders.has(name)).length;
    const source = sources.get(stripTestAffixes(test))?.reduce((a, b) => (likeness(b) > likeness(a) ? b : a));
    return source ? [[test, source]] : [];
  });
}

/** The tests among `all` that are named after any of `sources`. */
export function findTests(sources: readonly string[], all: Iterable<string>): string[] {
  const names = new Set(sources.map(stripTestAffixes));
  return linkTests([...all].filter((path) => names.has(stripTestAffixes(path))))
    .filter(([, source]) => sources.includes(source))
    .map(([test]) => test);
}

/** `orders.ts`, `orders.test.ts`, `test_orders.py` and `OrdersTest.java` all give `orders`. */
function stripTestAffixes(path: string): string {
  return posix
    .basename(path)
    .replace(/\..*/, '')
    .replace(/^test_|[_-]?(?:tests?|spec)$/i, '')
    .toLowerCase();
}
