import { codesIn } from '../classify/judgements.js';
import type { Study, Tally } from '../study.js';
import { FATE_COLUMNS, NO_FATES, countFate, type FateCounts } from './cohorts.js';
import { ROUND, column, type Table } from './table.js';

export type CodeRow = { round: string; code: string | null } & FateCounts;

/** Fates by the researcher's codes. A page counts under each of its codes, or else under none. */
export function codesTally({ rounds, judgements }: Study): Tally<CodeRow[]> {
  const byCode = new Map(
    [...codesIn(judgements), null].map((code) => [
      code,
      rounds.map(({ label }): CodeRow => ({ round: label, code, ...NO_FATES })),
    ]),
  );
  return {
    add(page) {
      for (const code of page.codes.length > 0 ? page.codes : [null]) {
        byCode.get(code)?.forEach((row, t) => countFate(row, page, t));
      }
    },
    result: () => rounds.flatMap((_, t) => [...byCode.values()].flatMap((rows) => rows[t] ?? [])),
  };
}

export const codes: Table = {
  name: 'codes',
  rowFor: 'round and code in your judgements',
  columns: () => [ROUND, column('code', 'string', 'The code. Empty for the pages that have none.'), ...FATE_COLUMNS],
  rows: (study) => study.tally({ rows: codesTally(study) }).rows,
};

export const judgements: Table = {
  name: 'judgements',
  rowFor: 'judgement, with the pages that it bears on',
  columns: () => [
    column('url', 'string', 'The URL that was judged. With no scheme, it is both the http and the https one.'),
    column('site', 'string', 'The site that was judged.'),
    column('code', 'string', 'Its codes, separated by semicolons.'),
    column('verdict', 'string', 'The outcome that replaces the recorded one.'),
    column('round', 'string', 'The round in which that verdict holds.'),
    column('coder', 'string', 'Who judged it.'),
    column('note', 'string', "The coder's note."),
    column('pages', 'integer', 'The pages that it bears on. 0 means that it was not applied.'),
    column('movedTo', 'string', "The page's new address, or none where a move is rejected."),
  ],
  rows(study) {
    const { pagesOf } = study.judgementCounts();
    return study.judgements.all.map((judgement) => {
      const { urls, site, correction, coder, note } = judgement;
      return {
        url: (urls.length > 1 ? urls[0]?.replace('http://', '') : urls[0]) ?? null,
        site: site ?? null,
        code: judgement.codes.join('; ') || null,
        verdict: correction?.outcome ?? null,
        round: correction?.round ?? null,
        coder: coder ?? null,
        note: note ?? null,
        pages: pagesOf.get(judgement) ?? 0,
        movedTo: [judgement.movedTo ?? null].flat()[0] ?? null,
      };
    });
  },
};
