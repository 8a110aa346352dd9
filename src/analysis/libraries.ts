import { posix } from 'node:path';
import { unique } from '../domain/collections.js';
import type { FileChange } from '../domain/file-change.js';
import type { Snapshot } from '../domain/snapshot.js';
import { readImports } from './imports.js';

export interface Library {
  name: string;
  /** As the manifest asks for it, which may be a range. */
  version: string;
  manifest: string;
}

interface Ecosystem {
  sources: RegExp;
  manifests: readonly string[];
  /** Each match has the groups `name` and `version`. */
  entries: readonly RegExp[];
  /** The entries that say which language or runtime the code is for. */
  runtime: RegExp;
}

const JSON_ENTRY = /"(?<name>[\w@./-]+)"\s*:\s*"(?<version>[~^>=<v]*\d[^"]*)"/g;
const TOML_ENTRY = /^(?<name>[\w-]+)\s*=\s*(?:\{[^}\n]*?version\s*=\s*)?"(?<version>[~^>=<]*\s*\d[^"]*)"/gm;
const REQUIREMENT = /(?:^|["'])(?<name>[\w.-]+)(?:\[[\w,-]+\])?\s*(?<version>[=~>]=\s*\d[\w.*,<>=!]*)/gm;

const ECOSYSTEMS: readonly Ecosystem[] = [
  {
    sources: /\.(?:[cm]?[jt]sx?|vue|svelte)$/,
    manifests: ['package.json'],
    entries: [JSON_ENTRY],
    runtime: /^(?:node|typescript)$/,
  },
  {
    sources: /\.py$/,
    manifests: ['pyproject.toml', 'requirements.txt'],
    entries: [TOML_ENTRY, REQUIREMENT],
    runtime: /^(?:requires-)?python$/,
  },
  {
    sources: /\.go$/,
    manifests: ['go.mod'],
    entries: [/^(?:require)?[ \t]*(?<name>[\w./-]+) (?<version>v?\d\S*)/gm],
    runtime: /^go$/,
  },
  {
    sources: /\.rs$/,
    manifests: ['Cargo.toml'],
    entries: [TOML_ENTRY],
    runtime: /^(?:edition|rust-version)$/,
  },
  {
    sources: /\.(?:java|kt|scala)$/,
    manifests: ['pom.xml', 'build.gradle', 'build.gradle.kts'],
    entries: [
      /<groupId>(?<name>[\w.-]+<\/groupId>\s*<artifactId>[\w.-]+)<\/artifactId>\s*<version>(?<version>\d[^<]*)/g,
      /<(?<name>[\w.-]+)\.version>(?<version>\d[^<]*)/g,
      /["'](?<name>[\w.-]+:[\w.-]+):(?<version>\d[^"']*)/g,
    ],
    runtime: /^(?:java|kotlin|spring-boot)$/,
  },
  {
    sources: /\.rb$/,
    manifests: ['Gemfile.lock'],
    entries: [/^ {3,4}(?<name>[\w-]+) \(?(?<version>\d[\w.]*)/gm],
    runtime: /^(?:ruby|rails)$/,
  },
  {
    sources: /\.php$/,
    manifests: ['composer.json'],
    entries: [JSON_ENTRY],
    runtime: /^(?:php|laravel\/framework)$/,
  },
  {
    sources: /\.cs$/,
    manifests: ['Directory.Packages.props', '.csproj'],
    entries: [
      /Include="(?<name>[\w.]+)"\s+Version="(?<version>[^"]+)"/g,
      /<(?<name>TargetFrameworks?)>(?<version>[^<]+)/g,
    ],
    runtime: /^TargetFramework/,
  },
];

const MOST_MANIFESTS = 6;

/** The runtime and the libraries that these files import, by the manifests above them, the nearest first. */
export async function findLibraries(files: readonly FileChange[], head: Snapshot): Promise<Library[]> {
  const paths = [...(await head.entries()).keys()];
  const found = ECOSYSTEMS.map(async (ecosystem) => {
    const sources = files.filter(({ path }) => ecosystem.sources.test(path));
    if (sources.length === 0) return [];
    const imports = unique(sources.flatMap(readImports)).map(splitWords);
    const manifests = paths
      .filter((path) => ecosystem.manifests.some((name) => path.endsWith(name)))
      .filter((path) => sources.some((source) => isAbove(path, source.path)))
      .sort((a, b) => b.split('/').length - a.split('/').length)
      .slice(0, MOST_MANIFESTS);
    const declared = await Promise.all(manifests.map((path) => readManifest(path, ecosystem, head)));
    return declared.flat().filter(({ name }) => ecosystem.runtime.test(name) || isImported(name, imports));
  });
  return (await Promise.all(found)).flat();
}

function isAbove(manifest: string, source: string): boolean {
  const folder = posix.dirname(manifest);
  return folder === '.' || source.startsWith(`${folder}/`);
}

async function readManifest(manifest: string, { entries }: Ecosystem, head: Snapshot): Promise<Library[]> {
  const file = await head.read(manifest);
  const text = file.kind === 'text' ? file.lines.join('\n') : '';
  return entries
    .flatMap((entry) => [...text.matchAll(entry)])
    .map(({ groups: { name = '', version = '' } = {} }) => ({
      name: name.replace(/<.*>/s, ':'),
      version,
      manifest,
    }))
    .filter(({ name }) => name !== 'version');
}

/** A package's name is seldom spelt as its module is, so it is enough that one import has all of its words. */
function isImported(name: string, imports: readonly string[][]): boolean {
  const spellings = name.split(':').map((part) => splitWords(part.replace(/^python-/, '')));
  return imports.some((words) => spellings.some((wanted) => wanted.every((word) => words.includes(word))));
}

function splitWords(name: string): string[] {
  return name.toLowerCase().match(/[a-z\d]+/g) ?? [name];
}
