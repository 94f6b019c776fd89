import type { IncomingMessage, ServerResponse } from 'node:http';
import { DAY } from '../system/duration.js';
import { FORMATS, type DemoContent, type DemoFormat } from './documents.js';
import { SUBJECT_COUNT, proseOn } from './prose.js';
import type { Random } from './random.js';

export const QUERY = 'beekeeping OR apiculture';

const OWNERS = 'university institute society ministry museum magazine forum college cooperative library club shop';
const PLACES = ['north.example', 'river.example', 'hill.test', 'coast.example', 'valley.test'];

/** The chance of each event in one year. */
const YEARLY = {
  siteCloses: 0.02,
  siteIsWalled: 0.03,
  pageGoes: 0.1,
  pageReturns: 0.12,
  pageMoves: 0.02,
  pageIsEdited: 0.25,
};
/** The chance that an edit removes the query's term, or puts it back. */
const EDIT = { leavesTopic: 0.15, returnsToTopic: 0.5 };
/** The largest sites never close, so that the study keeps its size. */
const LASTING_SITES = 6;

const MENU = ['News', 'Events', 'Members', 'Contact'];
const MENU_ENTRY = 'Beekeeping';

interface Site {
  readonly host: string;
  /** How it answers for a page that it no longer has. */
  readonly softErrors: boolean;
  walled: boolean;
  closed: boolean;
  menu: readonly string[];
}

export interface SimulatedPage {
  url: string;
  readonly site: Site;
  readonly format: DemoFormat;
  readonly subject: number;
  readonly term: string;
  /** Its place in every engine's ranking. */
  readonly rank: number;
  content: DemoContent;
  modified: number;
  onTopic: boolean;
  online: boolean;
}

/** A page as a reader finds it now. */
export function contentOf({ site, format, content, term, onTopic }: SimulatedPage): DemoContent {
  return {
    ...content,
    menu: format === 'html' ? site.menu : [],
    sentences: content.sentences.toSpliced(2, 0, `This matters for ${onTopic ? term : 'everyone'}.`),
  };
}

/** Whether an engine would find the page for the query. */
export function isLive({ site, format, online, onTopic }: SimulatedPage): boolean {
  const hasTermInMenu = format === 'html' && site.menu.includes(MENU_ENTRY);
  return online && !site.closed && (onTopic || hasTermInMenu);
}

const notice = (title: string, text: string): string => FORMATS.html.write({ title, sentences: [text], links: [] });

/** Sites whose pages are born, edited, moved, removed and restored. */
export class SimulatedWeb {
  readonly pages: SimulatedPage[] = [];
  /** A page that has moved is here under each of its addresses. */
  private readonly byUrl = new Map<string, SimulatedPage>();
  private readonly sites: Site[];

  constructor(private readonly random: Random) {
    const hosts = PLACES.flatMap((place) => OWNERS.split(' ').map((owner) => `www.${owner}-${place}`));
    this.sites = hosts.map((host) => ({
      host,
      softErrors: random.chance(0.2),
      walled: false,
      closed: false,
      menu: MENU,
    }));
  }

  /** Simulates the year that ends at `now`. */
  evolve(now: number, births: number): void {
    const { random } = this;
    const someDay = (): number => now - 1000 * random.below((365 * DAY) / 1000);
    for (const site of this.sites.slice(LASTING_SITES)) {
      site.closed ||= this.pages.length > 0 && random.chance(YEARLY.siteCloses);
      site.walled = this.pages.length > 0 && random.chance(YEARLY.siteIsWalled);
    }
    for (const page of this.pages) {
      if (random.chance(page.online ? YEARLY.pageGoes : YEARLY.pageReturns)) page.online = !page.online;
      else if (random.chance(YEARLY.pageMoves)) this.move(page);
      else if (page.format === 'html' && random.chance(YEARLY.pageIsEdited)) this.edit(page, someDay());
    }
    for (let n = 0; n < births; n += 1) this.add(someDay());
  }

  /** The largest site moves all its pages to a new section, and leaves no redirects. */
  moveSection(): void {
    for (const page of this.pages.filter(({ site }) => site === this.sites[0])) {
      this.byUrl.delete(page.url);
      page.url = page.url.replace(/(?<=\/\/[^/]+)\//, '/library/');
      this.byUrl.set(page.url, page);
    }
  }

  /** A site with many pages on other subjects puts the query's word in its menu. */
  addToMenu(when: number, otherPages: number): void {
    const site = this.sites[1] as Site;
    site.menu = [...MENU, MENU_ENTRY];
    for (let n = 0; n < otherPages; n += 1) this.add(when, site).onTopic = false;
    for (const page of this.pages) if (page.site === site && page.format === 'html') page.modified = when;
  }

  /** Answers a request that came to it as to a proxy, which lets one port stand for many hosts. */
  async answer({ url = '', headers }: IncomingMessage, response: ServerResponse): Promise<void> {
    const reply = (status: number, body: string | Uint8Array, more = {}): void =>
      void response.writeHead(status, { 'content-type': FORMATS.html.contentType, ...more }).end(body);
    const site = this.sites.find(({ host }) => host === headers.host);
    const page = this.byUrl.get(url);

    if (!site || url.endsWith('/robots.txt')) return reply(404, '');
    if (site.closed) return reply(410, notice('Closed', 'This site has closed.'));
    if (site.walled)
      return reply(403, notice('Checking your browser', 'Please wait.'), { 'cf-mitigated': 'challenge' });
    if (!page?.online) return reply(site.softErrors ? 200 : 404, notice('Page not found', 'There is no such page.'));
    if (page.url !== url) return reply(301, '', { location: page.url });

    const validator = { 'last-modified': new Date(page.modified).toUTCString() };
    if (headers['if-modified-since'] === validator['last-modified']) return reply(304, '', validator);
    const { contentType, write } = FORMATS[page.format];
    reply(200, await write(contentOf(page)), { 'content-type': contentType, ...validator });
  }

  private move(page: SimulatedPage): void {
    page.url = page.url.replace(/\/(?=[^/]*$)/, '/archive/');
    this.byUrl.set(page.url, page);
  }

  private edit(page: SimulatedPage, when: number): void {
    const { random } = this;
    const prose = proseOn(page.subject, random);
    const share = random.next() ** 2;
    const sentences = page.content.sentences.map((old, n) =>
      n === 0 || random.chance(share) ? prose.sentence() : old,
    );
    page.content = { ...page.content, sentences, links: [...page.content.links.slice(1), ...this.someLinks(1)] };
    if (random.chance(page.onTopic ? EDIT.leavesTopic : EDIT.returnsToTopic)) page.onTopic = !page.onTopic;
    page.modified = when;
  }

  private add(when: number, site = this.random.favouring(this.sites.filter(({ closed }) => !closed))): SimulatedPage {
    const { random } = this;
    const format = random.chance(0.8) ? 'html' : random.favouring<DemoFormat>(['pdf', 'docx', 'txt']);
    const subject = random.below(SUBJECT_COUNT);
    const prose = proseOn(subject, random);
    const title = prose.title();
    const sentences = Array.from({ length: 6 + random.below(12) }, () => prose.sentence());
    const page: SimulatedPage = {
      url: `http://${site.host}/${title.toLowerCase().replace(/\W+/g, '-')}-${this.pages.length}.${format}`,
      site,
      format,
      subject,
      term: random.chance(0.85) ? 'beekeeping' : 'apiculture',
      rank: random.next(),
      content: { title, sentences, links: this.someLinks(3) },
      modified: when,
      onTopic: true,
      online: true,
    };
    this.pages.push(page);
    this.byUrl.set(page.url, page);
    return page;
  }

  private someLinks(count: number): string[] {
    return this.pages.length === 0 ? [] : Array.from({ length: count }, () => this.random.favouring(this.pages).url);
  }
}
