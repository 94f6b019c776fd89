import { NEARLY_THE_SAME, similarity } from '../../../content/similarity.js';
import { entryOf } from '../../../system/maps.js';
import { shareOf } from '../../inference/intervals.js';
import { SiteCount, isEnough } from '../../inference/sites.js';
import type { Study, Tally } from '../../study.js';
import { column } from '../../tables/table.js';
import { textsIn, versionsOf } from '../dynamics/page-texts.js';
import { NO_TEXTS, measureTable, type Measured } from '../measure.js';
import { AgeScale } from './age-scale.js';
import { AGE, atEachAge } from './loss-by-age.js';

export type ContentDriftRow = {
  ageDays: number;
  pages: number;
  changed: number;
  drifted: number;
  contentDrift: number;
  low: number | null;
  high: number | null;
};

/**
 * Content drift (Klein and others 2014): a page still answers, but no longer says what it said when it first matched.
 */
export function contentDriftTally(study: Study): Tally<Measured<ContentDriftRow[]>> {
  const scale = new AgeScale(study.rounds);
  const textsOf = textsIn(study);
  const byAge = scale.ages.map(({ to }) => ({
    ageDays: to,
    read: new SiteCount(),
    changed: 0,
    drifted: new SiteCount(),
  }));

  function* textsOfChangedPages(): Iterable<number> {
    for (const page of study.pages()) {
      const versions = page.cohort < 0 ? [] : versionsOf(textsOf(page));
      if (versions.length > 1) for (const { text } of versions) yield text;
    }
  }
  study.contents.separateAhead(textsOfChangedPages());

  /** None where the main content is unchanged. */
  function similarityOf(first: number, later: number): number | undefined {
    const change = first === later ? undefined : study.contents.mainChange(first, later);
    return change && similarity(change.before, change.after);
  }

  return {
    add(page) {
      const texts = page.cohort < 0 ? [] : textsOf(page);
      const first = texts.find(({ round }) => round === page.cohort);
      if (!first) return;
      const whole = new Set(texts.map(({ text }) => text));
      const similarities = new Map<number, number | undefined>();
      atEachAge(page, scale, (place, { text }) => {
        const counts = byAge[place];
        if (!counts || text === undefined || !whole.has(text)) return;
        const alike = entryOf(similarities, text, () => similarityOf(first.text, text));
        counts.read.add(page.site);
        if (alike === undefined) return;
        counts.changed += 1;
        if (alike < NEARLY_THE_SAME) counts.drifted.add(page.site);
      });
    },
    result() {
      const rows = byAge
        .filter(({ read }) => read.total > 0)
        .map(({ ageDays, read, changed, drifted }) => {
          const { low = null, high = null } = isEnough(read) ? shareOf(drifted, read) : {};
          const contentDrift = drifted.total / read.total;
          return { ageDays, pages: read.total, changed, drifted: drifted.total, contentDrift, low, high };
        });
      return rows.length > 0 ? rows : NO_TEXTS;
    },
  };
}

export const contentDrift = measureTable({
  name: 'content-drift',
  rowFor: 'age at which pages were read again',
  columns: [
    AGE,
    column('pages', 'integer', 'Pages that were read in full at this age.'),
    column('changed', 'integer', 'Those whose main content differs from that of their first match.'),
    column('drifted', 'integer', 'Those that share under 80% of their three-word runs with it.'),
    column('contentDrift', 'number', 'drifted / pages.'),
    column('low', 'number', 'The lower end of its 95% interval.'),
    column('high', 'number', 'The upper end.'),
  ],
  rows: (study) => study.tally({ rows: contentDriftTally(study) }).rows,
});
