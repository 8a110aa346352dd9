import { afterAll, describe, expect, it } from '@jest/globals';
import { AnalysisProcess } from '../../../src/analysis/process/analysis-process.js';
import { syntaxCheck } from '../../../src/analysis/syntax/check.js';

const analysis = new AnalysisProcess({ requests: 3 });
afterAll(() => analysis.close());

describe('the analysis process', () => {
  it('answers every request, through its own replacement', async () => {
    const parses = syntaxCheck(analysis);

    const answers = await Promise.all([
      parses('a.ts', 'const a = <T>b;'),
      parses('a.tsx', 'const a = <T>b;'),
      parses('a.py', 'def a(): pass'),
      parses('a.go', 'func ('),
      parses('a.rb', 'def a; end'),
    ]);

    expect(answers).toEqual([true, false, true, false, undefined]);
  });

  it('gives up on a request at its deadline', async () => {
    const hurried = new AnalysisProcess({ deadlineMs: 1 });

    await expect(hurried.run('parses', { path: 'a.js', text: 'a();' })).rejects.toThrow('took too long');
    await hurried.close();
  });

  it('blames a crash on its own request, and answers those that were sent behind it', async () => {
    const deep = `x = ${'[\n'.repeat(100_000)}${']\n'.repeat(100_000)}`;
    const lint = (text: string): Promise<unknown> =>
      analysis.run('oxlint', { text, extension: '.js', rules: ['eslint/no-eval'] }).catch(String);

    expect(await Promise.all(['a();', deep, 'b();'].map(lint))).toEqual([
      { diagnostics: [] },
      expect.stringContaining('nested too deeply'),
      { diagnostics: [] },
    ]);
  });

  it('starts again when it is asked after closing', async () => {
    await analysis.close();

    expect(await analysis.run('parses', { path: 'a.js', text: 'a();' })).toBe(true);
  });
});
