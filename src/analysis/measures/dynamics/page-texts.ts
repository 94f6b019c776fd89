import { entryOf } from '../../../system/maps.js';
import type { Attempt, UrlHistory } from '../../../model/facts.js';
import { isRead } from '../../../model/outcome.js';
import { withoutTracking } from '../../../model/url.js';
import type { Page } from '../../classify/pages.js';
import type { Study } from '../../study.js';

/** A page's whole text in one round. */
export interface RoundText {
  readonly round: number;
  readonly text: number;
  readonly document: number;
}

/** Returns the function that lists a page's texts. Half a download can prove a match, but it is no new version. */
export function textsIn({ facts }: Study): (page: Page) => RoundText[] {
  const fragments = new Set(facts.fragments());
  return ({ history }) => {
    const texts: RoundText[] = [];
    history.forEach((seen, round) => {
      const { outcome, text, document } = seen ?? {};
      if (text === undefined || document === undefined || !isRead(outcome) || fragments.has(document)) return;
      texts.push({ round, text, document });
    });
    return texts;
  };
}

/** The first text, and each that differs from the one before. */
export const versionsOf = (texts: readonly RoundText[]): RoundText[] =>
  texts.filter(({ text }, i) => text !== texts[i - 1]?.text);

/** A run of consecutive rounds in which one page matched with one text. */
export interface Spell {
  readonly text: number;
  readonly from: number;
  to: number;
  /** The last of the unknown rounds that follow it, in which the text may still have been there. */
  doubtfulTo: number;
}

export function spellsOf({ history }: Page): Spell[] {
  const spells: Spell[] = [];
  history.forEach((seen, round) => {
    const last = spells.at(-1);
    if (seen?.outcome === 'unknown' && last?.doubtfulTo === round - 1) last.doubtfulTo = round;
    if (seen?.outcome !== 'match' || seen.text === undefined) return;
    if (last?.text === seen.text && last.to === round - 1) last.to = last.doubtfulTo = round;
    else spells.push({ text: seen.text, from: round, to: round, doubtfulTo: round });
  });
  return spells;
}

/** Which of a page's URLs gave its document in a round. */
function urlRead(page: Page, round: number): UrlHistory {
  const { document, final } = page.history[round] ?? {};
  return (
    page.urls.find(({ history }) => history[round]?.document === document && history[round]?.final === final) ?? page
  );
}

/** Returns the function that gives the attempt which read a page in a round. */
export function attemptsAt({ facts, rounds }: Study, page: Page): (round: number) => Attempt | undefined {
  const byUrl = new Map<number, Map<number, Attempt>>();
  const decisive = (id: number): Map<number, Attempt> =>
    new Map(facts.attempts(id).flatMap((attempt) => (attempt.decisive ? [[attempt.round, attempt]] : [])));
  return (round) => {
    const { id } = urlRead(page, round);
    return entryOf(byUrl, id, () => decisive(id)).get(rounds[round]?.id ?? NaN);
  };
}

/** Returns the function that gives a page's links in a round in which it was read. Ask for rounds in order. */
export function linksAt({ facts, view }: Study, page: Page): (round: number) => ReadonlySet<string> | undefined {
  let last: { document: number; base: string; links: ReadonlySet<string> } | undefined;
  return (round) => {
    const { document, final } = page.history[round] ?? {};
    if (document === undefined) return undefined;
    const base = final === undefined ? urlRead(page, round).url : facts.url(final);
    if (last?.document !== document || last.base !== base) {
      const links = facts.links(document, base);
      last = { document, base, links: new Set(view.by === 'url' ? links : links.map(withoutTracking)) };
    }
    return last.links;
  };
}
