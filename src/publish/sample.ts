import type { Page } from '../analysis/classify/pages.js';
import { entryOf } from '../system/maps.js';
import type { Study } from '../analysis/study.js';
import { PAGE_URL, ROUND, column, type Row, type Table } from '../analysis/tables/table.js';
import { viewInWords } from '../analysis/view.js';
import { inRound } from '../analysis/wording.js';
import type { Outcome } from '../model/outcome.js';
import { domainOf } from '../model/url.js';
import { matcherFor, type Matcher } from '../query/match.js';
import { digestOf } from '../system/digest.js';
import { InputError } from '../system/errors.js';
import { counted, printableLine } from '../system/printable.js';
import { sumOf } from '../system/sum.js';
import type { Topic } from '../workspace/topic.js';
import type { Stratification } from './stratifications.js';

export interface SampleOptions {
  readonly size: number;
  readonly seed: string;
  /** The outcome, in the last round in view, of the pages to draw from. */
  readonly outcome: Outcome;
  /** Draws as many pages from each stratum, so that small ones are not missed. */
  readonly stratify?: Stratification;
}

export interface CodingSample extends Table {
  readonly size: number;
  /** The number of pages that it was drawn from. */
  readonly population: number;
}

const COLUMNS = [
  PAGE_URL,
  column('code', 'string', 'For you to fill in.'),
  column('verdict', 'string', 'For you to fill in, where the outcome is wrong.'),
  column('coder', 'string', 'For you to fill in.'),
  column('note', 'string', 'For you to fill in.'),
  ROUND,
  column('outcome', 'string', 'Its outcome in the round.'),
  column('type', 'string', "The document's type."),
  column('title', 'string', "The document's title."),
  column('passage', 'string', "The text around the query's first term, or else the opening."),
  column('readIn', 'string', 'The round of the title and the passage. For a lost page, the last in which it matched.'),
  column('frame', 'string', 'The pages that the sample was drawn from. Keep the last four columns for the estimates.'),
  column('framePages', 'integer', 'The number of those pages.'),
  column('stratum', 'string', 'The part of the frame that this page was drawn from.'),
  column('stratumPages', 'integer', 'The number of pages in that part.'),
];

const OPENING_LENGTH = 200;

const STRATUM_OF: Readonly<Record<Stratification, (page: Page, study: Study) => string | undefined>> = {
  type: ({ type }) => type,
  domain: ({ url }) => domainOf(url),
  site: ({ site }) => site,
  cohort: ({ cohort }, { rounds }) => rounds[cohort]?.label,
  fate: ({ fates }) => fates.at(-1),
};

interface Lot {
  readonly digest: string;
  readonly id: number;
}

interface Stratum {
  readonly name: string;
  pages: number;
  lots: Lot[];
}

const byDigest = (a: Lot, b: Lot): number => (a.digest < b.digest ? -1 : 1);

/** Each stratum, with its `size` lowest lots in order. */
function strataOf(study: Study, { size, seed, outcome, stratify }: SampleOptions): Stratum[] {
  const strata = new Map<string, Stratum>();
  const keepLowest = (stratum: Stratum): void => void (stratum.lots = stratum.lots.sort(byDigest).slice(0, size));
  for (const page of study.pages()) {
    if (page.history.at(-1)?.outcome !== outcome) continue;
    const name = stratify ? (STRATUM_OF[stratify](page, study) ?? 'none') : '';
    const stratum = entryOf(strata, name, (): Stratum => ({ name, pages: 0, lots: [] }));
    stratum.pages += 1;
    if (stratum.lots.push({ digest: digestOf(`${seed} ${page.url}`), id: page.id }) > 2 * size) keepLowest(stratum);
  }
  if (strata.size > size) {
    const message =
      `There are ${counted(strata.size, 'stratum', 'strata')} by ${stratify}, ` +
      `and the sample has ${counted(size, 'page')}.`;
    throw new InputError(message, 'Raise --size, or stratify by something else.');
  }
  strata.forEach(keepLowest);
  return [...strata.values()];
}

/** The place of the round whose text shows what the page is, or was before it was lost. */
function roundToShow({ history }: Page): number {
  const lastMatch = history.findLastIndex((seen) => seen?.outcome === 'match' && seen.text !== undefined);
  return lastMatch >= 0 ? lastMatch : history.findLastIndex((seen) => seen?.text !== undefined);
}

function glimpseOf(page: Page, { facts, rounds }: Study, matcher: Matcher): Row {
  const t = roundToShow(page);
  const seen = page.history[t];
  const text = seen?.text === undefined ? '' : facts.text(seen.text);
  const [term] = matcher.found(text);
  const passage = (term && matcher.passage(text, term)) ?? text.slice(0, OPENING_LENGTH);
  return {
    type: seen?.type ?? page.type ?? null,
    title: printableLine(seen?.document === undefined ? undefined : facts.document(seen.document).title),
    passage: printableLine(passage),
    readIn: rounds[t]?.label ?? null,
  };
}

/**
 * A random sample of pages, as a sheet of judgements to fill in. It takes the pages whose URLs have the lowest digests
 * under the seed, from each stratum in turn. So it is the same on any machine, and a larger sample begins with the
 * smaller.
 */
export function drawSample(study: Study, { query, match }: Topic, options: SampleOptions): CodingSample {
  const { size, outcome, stratify } = options;
  const strata = strataOf(study, options);
  const population = sumOf(strata, ({ pages }) => pages);
  const drawn = strata
    .flatMap((stratum) => stratum.lots.map((lot, turn) => ({ ...lot, turn, stratum })))
    .sort((a, b) => a.turn - b.turn || byDigest(a, b))
    .slice(0, size);

  const round = study.label();
  const limits = [...viewInWords({ ...study.view, asOf: undefined }), ...(stratify ? [`sampled by ${stratify}`] : [])];
  const pages = outcome === 'match' ? 'matching pages' : `${outcome} pages`;
  const frame = `${pages} ${inRound(round)}${limits.length > 0 ? ` (${limits.join('; ')})` : ''}`;
  const matcher = matcherFor({ query: study.view.query ?? query, match });
  return {
    name: 'sample',
    rowFor: 'page drawn',
    size: drawn.length,
    population,
    columns: () => COLUMNS,
    *rows() {
      for (const { id, stratum } of drawn) {
        const page = study.page(id) as Page;
        const toFillIn = { code: null, verdict: null, coder: null, note: null };
        const draw = { frame, framePages: population, stratum: stratum.name || null, stratumPages: stratum.pages };
        yield { url: page.url, ...toFillIn, round, outcome, ...glimpseOf(page, study, matcher), ...draw };
      }
    },
  };
}
