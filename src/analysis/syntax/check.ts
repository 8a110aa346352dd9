import { ReviewFailure } from '../../domain/errors.js';
import type { SyntaxCheck } from '../../domain/symbols.js';
import type { AnalysisProcess } from '../process/analysis-process.js';
import { detectLanguage } from './languages.js';

/** A text that defeats the parser is not known to be free of errors, so it does not pass. */
export function syntaxCheck(analysis: AnalysisProcess): SyntaxCheck {
  return async (path, text) => {
    if (!detectLanguage(path)) return undefined;
    try {
      return await analysis.run('parses', { path, text });
    } catch (error) {
      if (error instanceof ReviewFailure) return false;
      throw error;
    }
  };
}
