// What the researcher's coding shows. This file finds the pages and sites that were coded, agreement.ts compares the
// coders, and estimates.ts goes from a coded sample to the whole topic.
import { EXCLUDE, type Draw, type Judgement } from '../../../model/judgements.js';
import { groupedBy } from '../../../system/maps.js';
import { codingOf, type Coding } from '../../classify/codings.js';
import type { Study } from '../../study.js';

/** A page or a site that somebody has coded. It may be excluded, or outside the view. */
export interface Coded extends Coding {
  /** For a page, the id of one of its URLs. */
  readonly id?: number;
  readonly url?: string;
  readonly site?: string;
  /** The samples in which it was drawn. */
  readonly draws: readonly Draw[];
  /** A site that is excluded although this page's coders kept it, and who excluded it. */
  readonly excludedWith?: { readonly site: string; readonly coders: readonly string[] };
}

function exclusionOfSite({ judgements }: Study, url: string, page: Coding): Coded['excludedWith'] {
  if (page.isSettled || page.codes.includes(EXCLUDE)) return undefined;
  for (const [site, rows] of groupedBy(judgements.ofSite(url), (row) => row.site)) {
    const { codes, byCoder, isSettled } = codingOf(rows);
    const hasOtherCoder = [...page.byCoder.keys()].some((coder) => !byCoder.has(coder));
    if (codes.includes(EXCLUDE) && !isSettled && hasOtherCoder) return { site, coders: [...byCoder.keys()] };
  }
  return undefined;
}

export function codedIn(study: Study): Coded[] {
  const { facts, judgements } = study;
  function pageIdOf({ urls }: Judgement): number | undefined {
    const [id] = urls.flatMap((url) => facts.idOf(url) ?? []);
    return id === undefined ? undefined : study.pageId(id);
  }
  const pages = [...groupedBy(judgements.all, pageIdOf)].map(([id, rows]): Coded => {
    const url = rows[0]?.urls.find((each) => facts.idOf(each) !== undefined) ?? facts.url(id);
    const coding = codingOf(rows);
    const draws = new Map(rows.flatMap(({ draw }) => (draw ? [[draw.frame, draw] as const] : [])));
    return { ...coding, id, url, draws: [...draws.values()], excludedWith: exclusionOfSite(study, url, coding) };
  });
  const sites = [...groupedBy(judgements.all, ({ site }) => site)].map(([site, rows]): Coded => ({
    ...codingOf(rows),
    site,
    draws: [],
  }));
  return [...pages, ...sites].filter(({ byCoder, isSettled }) => byCoder.size > 0 || isSettled);
}

/** Every code that was given, `exclude` included. */
export const codesGiven = (coded: readonly Coding[]): string[] =>
  [...new Set(coded.flatMap(({ byCoder, codes }) => [...codes, ...[...byCoder.values()].flat()]))].sort();

export const isDisputed = ({ disputed, excludedWith }: Coded): boolean =>
  disputed.length > 0 || excludedWith !== undefined;
