import type { PolicySnapshot, Snapshot } from '../domain/snapshot.js';
import { some } from '../domain/text.js';
import { DefaultBranchFiles, type TextFile } from './default-branch-files.js';
import { LinkedFiles } from './linked-files.js';
import { failClosed, parseConfig, type ParsedConfig } from './parse-config.js';
import type { Policy } from './policy.js';
import { CONFIG_PATHS, type RepositoryConfig } from './repository.js';
import { type ResolvedConfig, resolveConfig } from './resolve-config.js';
import type { ChooseThresholds } from './thresholds.js';

export interface LoadedConfig {
  config: RepositoryConfig;
  notices: string[];
}

/** What has a say in a repository's settings besides its own file. */
export interface ConfigSources {
  policy: Policy;
  readOwnersFile(): Promise<TextFile | undefined>;
  /** What to do when the owner's file is wanted and is not found. */
  ownersFileFix: string;
  chooseThresholds?: ChooseThresholds;
}

/** The settings that hold for a repository, given its default branch. */
export async function loadConfig(
  defaultBranch: PolicySnapshot,
  sources: ConfigSources,
): Promise<ResolvedConfig> {
  const [path, ...others] = await findConfigPaths(defaultBranch);
  const files = new LinkedFiles(defaultBranch);
  const [file] = path ? await files.read([path]) : [];
  if (path && !file) return resolveConfig([failClosed(path, files.notices.join(' '))], sources);
  const resolved = await loadConfigFrom(file, sources);
  const unused = others.length > 0 ? [`${some(others)} was not used, because ${path} exists too.`] : [];
  return { ...resolved, notices: [...unused, ...resolved.notices] };
}

/** The settings files that exist. The first is the one that counts. */
export async function findConfigPaths(snapshot: Snapshot): Promise<string[]> {
  const found = await new DefaultBranchFiles(snapshot).find(CONFIG_PATHS);
  return CONFIG_PATHS.flatMap((known) => found.filter((path) => path.toLowerCase() === known));
}

/** The settings that hold for a repository, given its file. */
export async function loadConfigFrom(
  file: TextFile | undefined,
  sources: ConfigSources,
): Promise<ResolvedConfig> {
  return resolveConfig(await readLayers(file, sources), sources);
}

/** The owner's file counts where a repository has none, and lies under one that extends it. */
async function readLayers(file: TextFile | undefined, sources: ConfigSources): Promise<ParsedConfig[]> {
  const own = file && parseConfig(file);
  // A fault may have cost it `extends`, and must not end the owner's shadow mode.
  const mayExtend = own?.config.extends ?? (own?.config.isGateUnknown && /extends/i.test(file?.text ?? ''));
  if (own && !mayExtend) return [own];
  const ownersFile = await sources.readOwnersFile();
  const owners = ownersFile && parseConfig(ownersFile);
  if (!own) return owners ? [owners] : [];
  if (owners) {
    const inherited = owners.config.custom_reviewers.map(({ name }) => name);
    return [owners, parseConfig(file, inherited)];
  }
  if (!own.config.extends) return [own];
  const cause = `${own.path} extends the owner's file, which was not found. ${sources.ownersFileFix}`;
  return [failClosed(own.path, cause), own];
}
