export interface RepositoryFacts {
  /** It survives a rename and a transfer. */
  id: number;
  fullName: string;
  cloneUrl: string;
  webUrl: string;
  defaultBranch: string;
  /** What a pull request's number is added to, to make its address. Default: `webUrl` and `/pull/`. */
  pullsUrl?: string;
}

/**
 * What budgets and rate limits are counted for: an installation of the GitHub App, by its number, or the whole
 * of a server that is reached with one token, by a name made of letters, digits and dots.
 */
export type Installation = number | string;

/** A repository as one installation reaches it. */
export interface InstalledRepository extends RepositoryFacts {
  installation: Installation;
}

export function linkToPull({ webUrl, pullsUrl = `${webUrl}/pull/` }: RepositoryFacts, pull: number): string {
  return `${pullsUrl}${pull}`;
}

/** `owner/name`, with the server in front where another host could have a repository of that name. */
export function qualifyName({ installation, fullName, webUrl }: InstalledRepository): string {
  return typeof installation === 'number' ? fullName : `${new URL(webUrl).host}/${fullName}`;
}
