import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { noneOn } from '../http-status.js';
import type { GitLabClient } from './client.js';
import { userSchema } from './payloads.js';

type User = z.output<typeof userSchema>;

/** How GitLab names the accounts of project and group access tokens. */
const TOKEN_ACCOUNT = /^(?:project|group)_\d+_bot(?:\d*|_[\da-f]+)$/;

const profileSchema = z.object({ bot: z.boolean().nullish() });

/** Who we are on one server, and who else is a bot. Neither changes, so each is asked once. */
export class Accounts {
  /** Undefined until GitLab has said. */
  own: User | undefined;
  private readonly bots = new LRUCache<number, boolean>({ max: 10_000 });

  constructor(private readonly gitlab: GitLabClient) {}

  async getOwn(): Promise<User> {
    return (this.own ??= userSchema.parse(await this.gitlab.Users.showCurrentUser()));
  }

  /** Our own account counts as one, whatever its kind. */
  async isBot(user: User): Promise<boolean> {
    return user.id === (await this.getOwn()).id || this.isBotAccount(user);
  }

  /** A note does not say whether its author is a bot. */
  async isBotAccount({ id, username }: User): Promise<boolean> {
    if (TOKEN_ACCOUNT.test(username)) return true;
    const known = this.bots.get(id);
    if (known !== undefined) return known;
    const profile = await this.gitlab.Users.show(id).catch(noneOn(404));
    const isBot = profileSchema.parse(profile ?? {}).bot ?? false;
    this.bots.set(id, isBot);
    return isBot;
  }
}
