import { afterAll } from '@jest/globals';
import { createToolkit } from '../../../src/analysis/toolkit.js';
import type { Claim } from '../../../src/domain/finding.js';
import type { Files } from '../../stand-ins/repository.js';
import { useChanges } from '../changes.js';

export interface Linted {
  claims: Claim[];
  /** `path:line rule` */
  found: string[];
  problems: Record<string, string>;
}

export function useLinter(name: string): (base: Files, head: Files) => Promise<Linted> {
  const toolkit = createToolkit();
  const analyzer = toolkit.analyzers.find((candidate) => candidate.name === name);
  if (!analyzer) throw new Error(`The toolkit has no ${name}.`);
  const makeChange = useChanges();
  afterAll(() => toolkit.close());
  return async (base, head) => {
    const files = (await makeChange(base, head)).change.files.filter((file) => analyzer.accepts(file));
    const results = await analyzer.analyze(files);
    const claims = results.flatMap(({ claims }) => claims);
    return {
      claims,
      found: claims.map(({ file_path, line_start, rule }) => `${file_path}:${line_start} ${rule}`),
      problems: Object.fromEntries(
        results.flatMap(({ caveat, problem = caveat }, index) =>
          problem ? [[files[index]?.path ?? '', problem]] : [],
        ),
      ),
    };
  };
}
