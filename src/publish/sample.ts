import type { Page } from '../analysis/classify/pages.js';
import type { Study } from '../analysis/study.js';
import { PAGE_URL, ROUND, column, type Row, type Table } from '../analysis/tables/table.js';
import { digestOf } from '../system/digest.js';
import type { Outcome } from '../model/outcome.js';
import { matcherFor } from '../query/match.js';
import type { Topic } from '../workspace/topic.js';

export interface SampleOptions {
  readonly size: number;
  readonly seed: string;
  /** The outcome, in the last round in view, of the pages to draw from. */
  readonly outcome: Outcome;
}

export interface Sample extends Table {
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
];

/**
 * A simple random sample of pages, as a sheet of judgements to fill in. It takes the pages whose URLs have the lowest
 * digests under the seed, so it is the same on any machine, and a larger sample begins with the smaller one.
 */
export function drawSample(study: Study, { query, match }: Topic, { size, seed, outcome }: SampleOptions): Sample {
  let drawn: { readonly lot: string; readonly id: number }[] = [];
  let population = 0;
  const lowest = (): typeof drawn => drawn.sort((a, b) => (a.lot < b.lot ? -1 : 1)).slice(0, size);
  for (const { id, url, history } of study.pages()) {
    if (history.at(-1)?.outcome !== outcome) continue;
    population += 1;
    if (drawn.push({ lot: digestOf(`${seed} ${url}`), id }) > 2 * size) drawn = lowest();
  }
  drawn = lowest();

  const matcher = matcherFor({ query, match });
  function rowFor({ url, history, type }: Page): Row {
    const seen = history.at(-1);
    const text = seen?.text === undefined ? '' : study.facts.text(seen.text);
    const [term] = matcher.found(text);
    const passage = (term && matcher.passage(text, term)) ?? text.slice(0, 200);
    return {
      url,
      code: null,
      verdict: null,
      coder: null,
      note: null,
      round: study.rounds.at(-1)?.label ?? null,
      outcome,
      type: seen?.type ?? type ?? null,
      title: seen?.document === undefined ? null : (study.facts.document(seen.document).title ?? null),
      passage: passage.replace(/\s+/g, ' ').trim() || null,
    };
  }

  return {
    name: 'sample',
    rowFor: 'page drawn',
    size: drawn.length,
    population,
    columns: () => COLUMNS,
    *rows() {
      for (const { id } of drawn) yield rowFor(study.page(id) as Page);
    },
  };
}
