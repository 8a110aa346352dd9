import { extname } from 'node:path/posix';

const EXTENSIONS: Readonly<Record<string, string>> = {
  C: 'c h',
  'C#': 'cs',
  'C++': 'cc cpp cxx hh hpp hxx',
  Clojure: 'clj cljs cljc',
  Dart: 'dart',
  Elixir: 'ex exs',
  Erlang: 'erl',
  'F#': 'fs',
  Go: 'go',
  Groovy: 'groovy',
  Haskell: 'hs',
  Java: 'java',
  JavaScript: 'js jsx mjs cjs',
  Julia: 'jl',
  Kotlin: 'kt kts',
  Lua: 'lua',
  'Objective-C': 'm mm',
  OCaml: 'ml',
  Perl: 'pl pm',
  PHP: 'php',
  PowerShell: 'ps1 psm1',
  Python: 'py',
  R: 'r',
  Ruby: 'rb rake erb',
  Rust: 'rs',
  Scala: 'scala',
  Shell: 'sh bash zsh',
  Solidity: 'sol',
  SQL: 'sql',
  Svelte: 'svelte',
  Swift: 'swift',
  Terraform: 'tf',
  TypeScript: 'ts tsx mts cts',
  'Visual Basic': 'vb',
  Vue: 'vue',
  Zig: 'zig',
};

const NAMES = new Map(
  Object.entries(EXTENSIONS).flatMap(([name, list]) => list.split(' ').map((end) => [`.${end}`, name])),
);

/** What people call the programming language of a file. */
export function findLanguageName(path: string): string | undefined {
  return NAMES.get(extname(path).toLowerCase());
}
