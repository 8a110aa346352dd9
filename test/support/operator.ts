import { PATHS } from '../../src/dashboard/paths.js';

export const TOKEN = 'open sesame';

/** Someone who is signed in to a dashboard, and reads its pages without a browser. */
export class Operator {
  private constructor(
    private readonly origin: string,
    private readonly cookie: string,
  ) {}

  static async signIn(origin: string): Promise<Operator> {
    const { headers } = await new Operator(origin, '').request(PATHS.signIn, { token: TOKEN });
    return new Operator(origin, headers.get('set-cookie')?.split(';')[0] ?? '');
  }

  /** With a form, it is a POST. Redirects are not followed. */
  request(path: string, form?: Record<string, string>): Promise<Response> {
    const { origin, cookie } = this;
    const post = form && { method: 'POST', body: new URLSearchParams(form) };
    return fetch(origin + path, { ...post, headers: { origin, cookie }, redirect: 'manual' });
  }

  async read(path: string): Promise<string> {
    const response = await this.request(path);
    if (!response.ok) throw new Error(`${path} was answered with ${response.status}.`);
    return response.text();
  }

  async readTiles(path: string): Promise<Record<string, string>> {
    const tiles = [...(await this.read(path)).matchAll(/<dt>(.*?)<\/dt>\s*<dd>(.*?)<\/dd>/gs)];
    return Object.fromEntries(tiles.map(([, name = '', value = '']) => [name, toText(value)]));
  }

  /** The rows that have a cell under this heading, through every page of the list. */
  async readRows(path: string, heading: string): Promise<Record<string, string>[]> {
    const page = await this.read(path);
    const rows = [...page.matchAll(/<tr>(.*?)<\/tr>/gs)].map(([, row = '']) => {
      const cells = [...row.matchAll(/<td data-label="(.*?)">(.*?)<\/td>/gs)];
      return Object.fromEntries(cells.map(([, name = '', cell = '']) => [name, toText(cell)]));
    });
    const next = listLinks(page).find(({ text }) => /^(?:Older |Next page)/.test(text));
    return [
      ...rows.filter((row) => heading in row),
      ...(next ? await this.readRows(next.address, heading) : []),
    ];
  }
}

export function listLinks(page: string): { address: string; text: string }[] {
  return [...page.matchAll(/<a href="(.*?)"[^>]*>(.*?)<\/a/gs)].map(([, address = '', text = '']) => ({
    address: address.replaceAll('&amp;', '&'),
    text: toText(text),
  }));
}

function toText(markup: string): string {
  return markup
    .replace(/<[^>]*>/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}
