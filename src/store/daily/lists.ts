import type { Redis } from 'ioredis';
import { type Day, toDay } from '../../domain/days.js';
import { History, type ReviewRow } from '../history.js';
import { KEYS, type Scope } from '../keys.js';
import { RepositorySpace } from '../repository-space.js';
import { findTag, findWords, identifyRow } from './lines.js';
import type { Sheet } from './marks.js';

export interface ListQuery {
  days: readonly Day[];
  scope?: Scope;
  /** The `next` of the page before. */
  before?: string;
  most: number;
}

export interface ReviewQuery extends ListQuery {
  tags?: readonly string[];
  /** Each word must be in the title, the number, the commit or the repository's name. */
  search?: { text: string; names: ReadonlyMap<Scope, string> };
}

/** The newest first. */
export interface ListPage<Item> {
  items: Item[];
  next: string | undefined;
}

export interface ListedReview {
  scope: Scope;
  row: ReviewRow;
}

/** What a line must hold. For some repositories, that is less. */
interface Needles {
  usual: string[];
  own: Record<Scope, string[]>;
}

// Gives the start of each line that holds every needle, with its repository.
const FIND = `
local needles, found = cjson.decode(ARGV[1]), {}
local sheet = ARGV[2] and { ARGV[2], redis.call('HGET', KEYS[1], ARGV[2]) or '' } or redis.call('HGETALL', KEYS[1])
local function holds(text, wanted)
  for _, needle in ipairs(wanted) do if not string.find(text, needle, 1, true) then return false end end
  return true
end
for at = 1, #sheet, 2 do
  local wanted = needles.own[sheet[at]] or needles.usual
  if holds(sheet[at + 1], wanted) then
    for start, rest in string.gmatch(sheet[at + 1], '(%S+)([^\\n]*)') do
      if holds(rest, wanted) then found[#found + 1] = start .. '_' .. sheet[at] end
    end
  end
end
return table.concat(found, ' ')`;

/** Lists across repositories, a page at a time. No command reads more than one day. */
export class DailyLists {
  constructor(private readonly redis: Redis) {}

  reviews({ tags = [], search, ...query }: ReviewQuery): Promise<ListPage<ListedReview>> {
    const [tagged, words] = [tags.map(findTag), findWords(search?.text ?? '')];
    const own: Needles['own'] = {};
    for (const [scope, name] of search?.names ?? []) {
      const rest = words.filter((word) => !name.toLowerCase().includes(word));
      if (rest.length < words.length) own[scope] = [...rest, ...tagged];
    }
    return this.list('reviews', query, { usual: [...words, ...tagged], own }, async (space, at, id) => {
      const row = (await new History(space).rows(at, at + 1)).find((each) => identifyRow(each) === id);
      return row && { scope: space.scope, row };
    });
  }

  private async list<Item>(
    sheet: Sheet,
    { days, scope, before, most }: ListQuery,
    needles: Needles,
    load: (space: RepositorySpace, at: number, id: string) => Promise<Item | undefined>,
  ): Promise<ListPage<Item>> {
    const lastDay = before && toDay(parseInt(before));
    const args = [JSON.stringify(needles), ...(scope ? [scope] : [])];
    let found: string[] = [];
    for (const day of days.filter((each) => !lastDay || each <= lastDay).reverse()) {
      if (found.length > most) break;
      const reply = String(await this.redis.eval(FIND, 1, KEYS.inDay(day, sheet), ...args));
      const older = reply.split(' ').filter((place) => place && (!before || place < before));
      found = found.concat(older.sort().reverse());
    }
    const loading = found.slice(0, most).map((place) => {
      const [at, id = '', owner = ''] = place.split('_');
      return load(new RepositorySpace(this.redis, owner), Number(at), id);
    });
    const items = (await Promise.all(loading)).filter((item) => item !== undefined);
    return { items, next: found.length > most ? found[most - 1] : undefined };
  }
}
