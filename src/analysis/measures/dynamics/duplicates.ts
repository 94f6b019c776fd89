import type { Study, Tally } from '../../study.js';
import { PAGE_URL, ROUND, column, type Table } from '../../tables/table.js';
import { spellsOf } from './page-texts.js';

/** A page whose text, in one round, is that of another, its archetype. Both are ids. */
export interface Duplicate {
  readonly round: number;
  readonly page: number;
  readonly archetype: number;
}

interface PageSpell {
  readonly text: number;
  readonly from: number;
  readonly to: number;
  readonly page: number;
  readonly cohort: number;
  readonly url: string;
}

function* duplicatesAmong(spells: PageSpell[]): Iterable<Duplicate> {
  spells.sort((a, b) => a.text - b.text || a.cohort - b.cohort || (a.url < b.url ? -1 : 1));
  const archetypes = new Map<number, number>();
  for (const [i, { text, from, to, page }] of spells.entries()) {
    if (spells[i - 1]?.text !== text) {
      if (spells[i + 1]?.text !== text) continue;
      archetypes.clear();
    }
    for (let round = from; round <= to; round++) {
      const archetype = archetypes.get(round);
      if (archetype === undefined) archetypes.set(round, page);
      else yield { round, page, archetype };
    }
  }
}

/**
 * Duplicates: matching pages with the same text in one round, told by its SHA-256 fingerprint. The one that matched
 * first is the archetype (Bordino and others 2008, sections 3.1 and 4.1).
 */
export function duplicatesTally(): Tally<Iterable<Duplicate>> {
  const spells: PageSpell[] = [];
  return {
    add(page) {
      const { id, cohort, url } = page;
      for (const { text, from, to } of spellsOf(page)) spells.push({ text, from, to, page: id, cohort, url });
    },
    result: () => duplicatesAmong(spells),
  };
}

export const duplicates: Table = {
  name: 'duplicates',
  rowFor: 'round and matching page with the same text as another',
  columns: () => [ROUND, PAGE_URL, column('archetype', 'string', 'Of the pages with this text, the first to match.')],
  *rows(study: Study) {
    const { facts, rounds } = study;
    for (const { round, page, archetype } of study.tally({ found: duplicatesTally() }).found) {
      yield { round: rounds[round]?.label ?? null, url: facts.url(page), archetype: facts.url(archetype) };
    }
  },
};
