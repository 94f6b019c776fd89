import type { Page } from '../../classify/pages.js';
import type { Study, Tally } from '../../study.js';
import { pageFinder } from './answer-rounds.js';

/** What a probe showed of a page that has left the top: it `fell` in rank, or it `left` the index. */
export type Exit = 'fell' | 'left' | 'unknown';

/** The top of one engine's ranking in one round. */
export interface TopList {
  readonly source: string;
  /** The round's place. */
  readonly t: number;
  /** How many results were asked for. */
  readonly top: number;
  /** In order of rank. */
  readonly pages: ReadonlySet<Page>;
  /** The source's last finished list, if it was of the same length. */
  readonly before: TopList | undefined;
  /** The pages of that list which this one lacks. */
  readonly exits: ReadonlyMap<Page, Exit>;
}

/** An unbroken run of one source's lists that all have one page. */
export interface Stay {
  readonly source: string;
  readonly page: Page;
  /** The places of its first and last rounds. */
  readonly from: number;
  to: number;
  lists: number;
  /** How it ended. Without this, the page was still there in the last list that can be compared. */
  exit?: Exit;
}

/** Each finished list, in order of round. One that was cut short would show pages leaving that never left. */
export function topListsOf(study: Study): TopList[] {
  const pageOf = pageFinder(study);
  const latest = new Map<string, TopList>();
  return study.rounds.flatMap(({ id }, t) =>
    study.sources.flatMap(({ name: source, searches }) => {
      const search = searches[t];
      if (search?.profile.sample !== 'top' || !search.finished) return [];
      const chunks = [...study.facts.chunks(id)].filter((chunk) => chunk.source === source);
      const pagesFor = (wanted: string): Set<Page> => {
        const urls = chunks
          .filter(({ purpose }) => purpose === wanted)
          .flatMap((chunk) => [...study.facts.retrievals(id, chunk.id)].map(({ url }) => url));
        return new Set(urls.flatMap((url) => pageOf(url) ?? []));
      };
      const pages = pagesFor('search');
      const foundByProbes = pagesFor('probe');
      const exitOf = (page: Page): Exit => {
        if (foundByProbes.has(page)) return 'fell';
        return page.history[t]?.settled?.includes(source) ? 'left' : 'unknown';
      };
      const top = Number(search.profile.settings?.['top']);
      const before = latest.get(source)?.top === top ? latest.get(source) : undefined;
      const gone = [...(before?.pages ?? [])].filter((page) => !pages.has(page));
      const list = { source, t, top, pages, before, exits: new Map(gone.map((page) => [page, exitOf(page)])) };
      latest.set(source, list);
      return [list];
    }),
  );
}

/** It counts nothing in the scan, which only keeps its result for the findings and the report to share. */
export const topListsTally = (study: Study): Tally<TopList[]> => ({ add() {}, result: () => topListsOf(study) });

export const newcomersIn = ({ pages, before }: TopList): Page[] | undefined =>
  before && [...pages].filter((page) => !before.pages.has(page));

export function staysIn(lists: readonly TopList[]): Stay[] {
  const stays: Stay[] = [];
  const running = new Map<TopList | undefined, Map<Page, Stay>>();
  for (const list of lists) {
    const { source, t, pages, before, exits } = list;
    const earlier = running.get(before);
    for (const [page, stay] of earlier ?? []) stay.exit = exits.get(page);
    const current = new Map<Page, Stay>();
    for (const page of pages) {
      const stay = earlier?.get(page) ?? { source, page, from: t, to: t, lists: 0 };
      if (stay.lists === 0) stays.push(stay);
      stay.to = t;
      stay.lists += 1;
      current.set(page, stay);
    }
    running.delete(before);
    running.set(list, current);
  }
  return stays;
}

/** The number of lists by which half of the stays have ended (Kaplan and Meier), if the study has run for so long. */
export function medianStay(stays: readonly Stay[]): number | undefined {
  let remaining = 1;
  for (let lists = 1; ; lists += 1) {
    const ended = stays.filter((stay) => stay.lists === lists && stay.exit).length;
    const wentOn = stays.filter((stay) => stay.lists > lists).length;
    if (ended + wentOn === 0) return undefined;
    remaining *= wentOn / (ended + wentOn);
    if (remaining <= 0.5) return lists;
  }
}
