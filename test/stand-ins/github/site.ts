import type { Identity, User } from './records.js';
import type { StandInRepository } from './repository.js';

export type Access = 'read' | 'write';
export type Permissions = Record<string, Access | undefined>;

const ACTIONS_APP = { id: 15368, slug: 'github-actions' };

/** The state that every part of the stand-in shares: addresses, the App, accounts and repositories. */
export class Site {
  readonly appId = 4242;
  readonly appSlug = 'diffjury';
  readonly botLogin = `${this.appSlug}[bot]`;
  readonly repositories: StandInRepository[] = [];
  /** The App's permissions. A change also applies to tokens already issued. */
  permissions: Permissions = {
    checks: 'write',
    contents: 'read',
    issues: 'read',
    merge_queues: 'read',
    metadata: 'read',
    pull_requests: 'write',
  };
  /** What the App subscribes to. */
  events = [
    'check_run',
    'check_suite',
    'issue_comment',
    'merge_group',
    'pull_request',
    'pull_request_review',
    'pull_request_review_comment',
    'pull_request_review_thread',
    'repository',
  ];
  private readonly users = new Map<string, User>();
  private lastId = 1000;

  constructor(readonly webUrl: string) {}

  get apiUrl(): string {
    return `${this.webUrl}/api/v3`;
  }

  /** `prefix` is the one GitHub gives node ids of that type. */
  newIdentity(prefix: string): Identity {
    const id = ++this.lastId;
    return { id, node_id: `${prefix}_${Buffer.from(`node${id}`).toString('base64url')}` };
  }

  /** Every login has an account. */
  user(login: string): User {
    const type = login.endsWith('[bot]') ? 'Bot' : 'User';
    const user = this.users.get(login) ?? { login, ...this.newIdentity('U'), type };
    this.users.set(login, user);
    return user;
  }

  organization(login: string): User {
    return { ...this.user(login), type: 'Organization' };
  }

  /** The App that acts through this account, if it is a bot's. */
  appOf(user: User): { id: number; slug: string } | null {
    if (user.type !== 'Bot') return null;
    const slug = user.login.replace('[bot]', '');
    if (slug === this.appSlug) return { id: this.appId, slug };
    return slug === ACTIONS_APP.slug ? ACTIONS_APP : { id: user.id, slug };
  }

  /** Finds a repository by its name or a former one, in any letter case. */
  findRepository(fullName: string): StandInRepository | undefined {
    const matches = (name: string): boolean => name.toLowerCase() === fullName.toLowerCase();
    return (
      this.repositories.find((repository) => matches(repository.fullName)) ??
      this.repositories.find(({ formerNames }) =>
        formerNames.some(({ owner, name }) => matches(`${owner}/${name}`)),
      )
    );
  }

  installedRepositories(installationId: number): StandInRepository[] {
    return this.repositories.filter((each) => each.installed && each.installationId === installationId);
  }
}
