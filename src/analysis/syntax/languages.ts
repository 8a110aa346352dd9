import { extname } from 'node:path/posix';

export type LanguageName = 'javascript' | 'typescript' | 'tsx' | 'python' | 'go' | 'java';

const LANGUAGES: Record<string, LanguageName> = {
  '.js': 'javascript',
  '.jsx': 'javascript',
  '.mjs': 'javascript',
  '.cjs': 'javascript',
  '.ts': 'typescript',
  '.mts': 'typescript',
  '.cts': 'typescript',
  '.tsx': 'tsx',
  '.py': 'python',
  '.go': 'go',
  '.java': 'java',
};

/** A language that is read in depth. TSX has its own grammar, because `<T>x` is a cast only outside it. */
export function detectLanguage(path: string): LanguageName | undefined {
  return LANGUAGES[extname(path)];
}

export type TaggedLanguage = 'ruby' | 'php' | 'c-sharp' | 'rust' | 'cpp';

const TAGGED_LANGUAGES: Record<string, TaggedLanguage> = {
  '.rb': 'ruby',
  '.rake': 'ruby',
  '.php': 'php',
  '.cs': 'c-sharp',
  '.rs': 'rust',
  '.c': 'cpp',
  '.h': 'cpp',
  '.cc': 'cpp',
  '.cpp': 'cpp',
  '.cxx': 'cpp',
  '.hh': 'cpp',
  '.hpp': 'cpp',
  '.hxx': 'cpp',
};

/**
 * A language of which only the names of definitions and calls are read. Valid code can fail to parse, as C
 * with macros does, so nothing else may rely on these grammars.
 */
export function findTaggedLanguage(path: string): TaggedLanguage | undefined {
  return TAGGED_LANGUAGES[extname(path)];
}

export type GrammarName = LanguageName | TaggedLanguage;

export function findGrammar(path: string): GrammarName | undefined {
  return detectLanguage(path) ?? findTaggedLanguage(path);
}

/** Languages whose files can call each other. */
export type Family = Exclude<GrammarName, 'typescript' | 'tsx'>;

export function detectFamily(path: string): Family | undefined {
  const grammar = findGrammar(path);
  return grammar === 'typescript' || grammar === 'tsx' ? 'javascript' : grammar;
}

export const SOURCE_EXTENSIONS = Object.keys({ ...LANGUAGES, ...TAGGED_LANGUAGES });
