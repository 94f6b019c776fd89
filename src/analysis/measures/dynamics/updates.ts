import { entryOf } from '../../../system/maps.js';
import { sum } from '../../../system/sum.js';
import type { Page } from '../../classify/pages.js';
import type { Study } from '../../study.js';
import { column, share } from '../../tables/table.js';
import { DEFAULT_MINOR_EDIT } from '../../view.js';
import { newSourceTest } from './births.js';
import { editDistance, workFor } from './edit-distance.js';
import { NO_TEXTS, Unsupported, mean, measureTable, tooFewRounds, type Measured } from '../measure.js';
import { textsIn, versionsOf } from './page-texts.js';
import { wordHashes } from '../../../content/word-hashes.js';

/** Each version has to be parsed again. Past so many, a sample of the pages stands for all. */
const MOST_VERSIONS = 5000;

/** A change in a page's main content. */
export interface Update {
  readonly page: number;
  /** The rounds in which it was last read before, and in which the change was seen. */
  readonly since: number;
  readonly round: number;
  /** Absent unless it was asked for. */
  readonly edit?: number;
}

/** What happened on the topic's pages, without their navigation (Calzarossa and Tessera 2008, section 3). */
export interface PageActivity {
  /** For each round, the pages first seen in it, other than by a new source. */
  readonly creations: readonly number[];
  readonly updates: readonly Update[];
  /** The pages that were read twice or more. */
  readonly pages: number;
  /** For a sample of pages, the factor that scales its counts up to all pages. */
  readonly weight: number;
  /** What was sampled or estimated. */
  readonly note: string | null;
}

/** A number that depends on the URL alone, so that a sample is the same on every run. */
const sampleKeyOf = (url: string): number => wordHashes(url.replace(/[^\da-z]/gi, 'x'))[0] ?? 0;

interface ChangeCounts {
  readonly creations: number[];
  readonly pages: number;
  /** The pages whose text changed at all. */
  readonly changed: readonly { readonly id: number; readonly url: string; readonly versions: number }[];
}

function changeCountsOf(study: Study): ChangeCounts {
  const textsOf = textsIn(study);
  const isNewSources = newSourceTest(study);
  const creations = study.rounds.map(() => 0);
  const changed = [];
  let pages = 0;
  for (const page of study.pages()) {
    const { id, url, cohort } = page;
    if (cohort < 0) continue;
    if (cohort > 0 && !isNewSources(page)) creations[cohort] = (creations[cohort] ?? 0) + 1;
    const texts = textsOf(page);
    const versions = versionsOf(texts).length;
    if (texts.length > 1) pages += 1;
    if (versions > 1) changed.push({ id, url, versions });
  }
  return { creations, pages, changed };
}

/** A sample of the pages, just large enough to have `most` versions. */
function sampleOf(changed: ChangeCounts['changed'], most: number): ChangeCounts['changed'] {
  let versions = 0;
  const drawn = changed
    .map((page) => ({ ...page, sampleKey: sampleKeyOf(page.url) }))
    .sort((a, b) => a.sampleKey - b.sampleKey);
  return drawn.filter((page) => {
    const hasRoom = versions < most;
    versions += page.versions;
    return hasRoom;
  });
}

export async function pageActivityOf(
  study: Study,
  { edits = true, most = MOST_VERSIONS } = {},
): Promise<Measured<PageActivity>> {
  if (study.rounds.length < 2) return tooFewRounds(2, study);
  const { creations, pages, changed } = changeCountsOf(study);
  if (pages === 0) return NO_TEXTS;
  const sample = study.view.exact ? changed : sampleOf(changed, most);
  const work = study.view.exact ? Infinity : workFor(sum(sample.map(({ versions }) => versions - 1)));
  const textsOf = textsIn(study);
  const updates: Update[] = [];
  let estimated = 0;
  for (const { id } of sample) {
    const texts = textsOf(study.page(id) as Page);
    const before = new Map(texts.map(({ round }, i) => [round, texts[i - 1]?.round ?? NaN]));
    let last: number | undefined;
    for (const { round, text } of versionsOf(texts)) {
      const change = last === undefined ? undefined : study.contents.mainChange(last, text);
      last = text;
      if (!change) continue;
      const edit = edits ? editDistance(change.before, change.after, work) : undefined;
      if (edit?.exact === false) estimated += 1;
      updates.push({ page: id, since: before.get(round) ?? NaN, round, edit: edit?.distance });
    }
  }
  if (study.contents.withoutEvidence.size > 0) {
    return new Unsupported(
      'Main content is read from the WARC files, and some cannot be read. Run "topictrail verify".',
    );
  }
  const notes = [
    sample.length < changed.length &&
      `Updates are scaled up from ${sample.length} of the ${changed.length} pages whose text changed.`,
    estimated > 0 && `${estimated} of ${updates.length} edit distances are estimates.`,
  ].filter(Boolean);
  const note = notes.length > 0 ? `${notes.join(' ')} Add --exact for exact figures.` : null;
  return { creations, updates, pages, weight: share(changed.length, sample.length) ?? 1, note };
}

export type UpdatesRow = {
  updates: number;
  pages: number;
  share: number;
  meanEdit: number | null;
  note: string | null;
};

/** Pages by their number of updates (Calzarossa and Tessera 2008, Figure 3). */
export function updatesPerPageOf({ updates, pages, weight, note }: PageActivity): UpdatesRow[] {
  const byPage = new Map<number, number[]>();
  for (const { page, edit = NaN } of updates) entryOf(byPage, page, () => []).push(edit);
  const byCount = new Map<number, number[][]>([[0, []]]);
  for (const edits of byPage.values()) entryOf(byCount, edits.length, () => []).push(edits);
  return [...byCount]
    .sort(([a], [b]) => a - b)
    .map(([count, group]) => {
      const many = count === 0 ? pages - weight * byPage.size : weight * group.length;
      return { updates: count, pages: Math.round(many), share: many / pages, meanEdit: mean(group.flat()), note };
    });
}

/**
 * What is left of a rate of change without the minor updates: (1 - a) + a b, where a is the share of changes that are
 * updates, and b the share of updates that are not minor (Calzarossa and Tessera 2008, section 5).
 */
export const correctionFactor = (a: number, b: number): number => 1 - a + a * b;

export type CorrectionRow = Record<'creations' | 'updates' | 'minorEdit' | 'a' | 'b' | 'factor', number> & {
  meanEdit: number | null;
  note: string | null;
};

export function correctionOf(pageActivity: PageActivity, minorEdit = DEFAULT_MINOR_EDIT): Measured<CorrectionRow> {
  const edits = pageActivity.updates.map(({ edit = NaN }) => edit);
  if (edits.length === 0) return new Unsupported("No page's main content changed.");
  const creations = sum(pageActivity.creations);
  const updates = Math.round(edits.length * pageActivity.weight);
  const a = updates / (creations + updates);
  const b = edits.filter((edit) => edit > minorEdit).length / edits.length;
  return {
    creations,
    updates,
    meanEdit: mean(edits),
    minorEdit,
    a,
    b,
    factor: correctionFactor(a, b),
    note: pageActivity.note,
  };
}

const MEAN_EDIT = column('meanEdit', 'number', 'The mean edit distance of these updates.');

export const updates = measureTable({
  name: 'updates',
  rowFor: 'number of updates to the main content of a page',
  columns: [
    column('updates', 'integer', 'The times that its main content differed from that read before.'),
    column('pages', 'integer', 'Pages, of those read twice or more, with so many updates.'),
    column('share', 'number', 'Their share.'),
    MEAN_EDIT,
  ],
  async rows(study) {
    const pageActivity = await pageActivityOf(study);
    return pageActivity instanceof Unsupported ? pageActivity : updatesPerPageOf(pageActivity);
  },
});

export const minorUpdates = measureTable({
  name: 'minor-updates',
  rowFor: 'study: the correction of its rate of change for minor updates',
  columns: [
    column('creations', 'integer', 'Pages first seen after the first round, other than by a new source.'),
    column('updates', 'integer', 'Changes to main content.'),
    MEAN_EDIT,
    column('minorEdit', 'number', 'The edit distance up to which an update is minor: see --minor-edit.'),
    column('a', 'number', 'The share of creations and updates that are updates.'),
    column('b', 'number', 'The share of updates that are not minor.'),
    column('factor', 'number', '(1 - a) + a b. Multiply a rate by it to leave out minor updates.'),
  ],
  async rows(study) {
    const pageActivity = await pageActivityOf(study);
    const row = pageActivity instanceof Unsupported ? pageActivity : correctionOf(pageActivity, study.view.minorEdit);
    return row instanceof Unsupported ? row : [row];
  },
});
