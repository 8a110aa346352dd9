import { maskSecrets } from '../analysis/secrets/mask.js';
import type { PolicySnapshot } from '../domain/snapshot.js';
import type { Git } from './git.js';
import { GitSnapshot, type Revision } from './snapshot.js';

export class GitPolicySnapshot extends GitSnapshot implements PolicySnapshot {
  constructor(
    private readonly repository: Git,
    revision: Revision,
  ) {
    super(repository, revision);
  }

  async readLink(path: string): Promise<string | undefined> {
    const entry = (await this.entries()).get(path);
    if (entry?.type !== 'link' || entry.bytes === undefined) return undefined;
    return maskSecrets(await this.repository.text(['cat-file', 'blob', entry.blob]));
  }
}
