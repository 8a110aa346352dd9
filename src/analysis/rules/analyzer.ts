import { type Analyzer, explainNoAnalysis, type FileAnalysis } from '../../domain/analyzer.js';
import { ReviewFailure } from '../../domain/errors.js';
import type { FileChange } from '../../domain/file-change.js';
import type { AnalysisProcess } from '../process/analysis-process.js';
import { detectLanguage } from '../syntax/languages.js';

const LANGUAGES = new Set<string | undefined>(['javascript', 'typescript', 'tsx', 'python']);

/** Rules that compare the two versions of a file. */
export function ruleAnalyzer(analysis: AnalysisProcess): Analyzer {
  const analyzeFile = async ({ path, base, head, edits }: FileChange): Promise<FileAnalysis> => {
    try {
      return { claims: await analysis.run('rules', { path, base: base.lines, head: head.lines, edits }) };
    } catch (error) {
      if (error instanceof ReviewFailure) return explainNoAnalysis(error.message);
      throw error;
    }
  };
  return {
    name: 'rules',
    accepts: (file) =>
      file.status !== 'deleted' && file.edits.length > 0 && LANGUAGES.has(detectLanguage(file.path)),
    analyze: (files) => Promise.all(files.map(analyzeFile)),
  };
}
