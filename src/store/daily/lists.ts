import type { Redis } from 'ioredis';
import { type Day, toDay } from '../../domain/days.js';
import { type AuditEntry, auditId } from '../../pull/learning/audit.js';
import { History, type ReviewRow } from '../history.js';
import { KEYS, type Scope } from '../keys.js';
import { Learning } from '../learning.js';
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

/** What a line must hold. */
interface Needles {
  tags: string[];
  words: string[];
  /** In place of `words`, for the repositories whose name has some of them. */
  ownWords: Record<Scope, string[]>;
}

// Gives the start of each line that holds every needle, with its repository. A second key is that of the titles.
const FIND = `
local needles, only, first, found = cjson.decode(ARGV[1]), ARGV[2], KEYS[#KEYS], {}
local function holds(text, wanted)
  for at = 1, #wanted do if not string.find(text, wanted[at], 1, true) then return false end end
  return true
end
local function match(text, words, tags)
  local lines, from = {}, 1
  if not (holds(text, words) and holds(text, tags)) then return lines end
  while from <= #text do
    local to = string.find(text, '\\n', from, true) or #text + 1
    local line = string.sub(text, from, to - 1)
    if holds(line, words) and holds(line, tags) then lines[#lines + 1] = line end
    from = to + 1
  end
  return lines
end
local sheet = only and { only, redis.call('HGET', first, only) or '' } or redis.call('HGETALL', first)
for at = 1, #sheet, 2 do
  local scope, text = sheet[at], sheet[at + 1]
  local words = needles.ownWords[scope] or needles.words
  if KEYS[2] then text = match(text, words, {})[1] and redis.call('HGET', KEYS[1], scope) or '' end
  for _, line in ipairs(match(text, words, needles.tags)) do
    local start, rest = string.match(line, '^(%S+)()')
    if holds(string.sub(line, rest), words) then found[#found + 1] = start .. '_' .. scope end
  end
end
return table.concat(found, ' ')`;

/** Lists across repositories, a page at a time. No command reads more than one day. */
export class DailyLists {
  constructor(private readonly redis: Redis) {}

  reviews({ tags = [], search, ...query }: ReviewQuery): Promise<ListPage<ListedReview>> {
    const needles: Needles = { tags: tags.map(findTag), words: findWords(search?.text ?? ''), ownWords: {} };
    for (const [scope, name] of search?.names ?? []) {
      const rest = needles.words.filter((word) => !name.toLowerCase().includes(word));
      if (rest.length < needles.words.length) needles.ownWords[scope] = rest;
    }
    const sheets: Sheet[] = needles.words.length > 0 ? ['reviews', 'titles'] : ['reviews'];
    return this.list(sheets, query, needles, async (space, at, id) => {
      const row = (await new History(space).rows(at, at + 1)).find((each) => identifyRow(each) === id);
      return row && { scope: space.scope, row };
    });
  }

  audit(query: ListQuery): Promise<ListPage<{ scope: Scope; entry: AuditEntry }>> {
    return this.list(['audit'], query, { tags: [], words: [], ownWords: {} }, async (space, at, id) => {
      const entry = (await new Learning(space).audit.list(at, at + 1)).find((each) => auditId(each) === id);
      return entry && { scope: space.scope, entry };
    });
  }

  private async list<Item>(
    sheets: readonly Sheet[],
    { days, scope, before, most }: ListQuery,
    needles: Needles,
    load: (space: RepositorySpace, at: number, id: string) => Promise<Item | undefined>,
  ): Promise<ListPage<Item>> {
    const lastDay = before && toDay(parseInt(before));
    const args = [JSON.stringify(needles), ...(scope ? [scope] : [])];
    let found: string[] = [];
    for (const day of days.filter((each) => !lastDay || each <= lastDay).reverse()) {
      if (found.length > most) break;
      const keys = sheets.map((sheet) => KEYS.inDay(day, sheet));
      const reply = String(await this.redis.eval(FIND, keys.length, ...keys, ...args));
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
