import type { Outcome } from '../../model/outcome.js';
import { capabilitiesOf } from '../../model/search.js';
import { withoutTracking } from '../../model/url.js';
import type { Page } from '../classify/pages.js';
import { STATUS } from '../classify/statuses.js';
import { rankingsOf, type Ranking } from '../measures/drift/rankings.js';
import { hasNewModel } from '../measures/samples/answer-rounds.js';
import { citationsOf, hasChanged, sinceRound, type Citations, type Since } from '../measures/samples/citations.js';
import type { Study } from '../study.js';
import { ROUND, SOURCE, column, datetime, share, type Row, type Table } from './table.js';

/** What people see of a ranking without turning a page. */
const FIRST_RESULTS = 10;

const ANSWERS = column(
  'answers',
  'integer',
  'The answers that searched the Web. No others are evidence about any page.',
);

export const countHaving = (pages: Iterable<Page>, t: number, outcome: Outcome): number =>
  [...pages].filter(({ history }) => history[t]?.outcome === outcome).length;

const answers: Table = {
  name: 'answers',
  rowFor: 'answer of an answer engine',
  columns: () => [
    ROUND,
    SOURCE,
    column('chunk', 'integer', 'Its retrievals are the pages that it consulted, the cited ones first.'),
    column('at', 'datetime', 'When it was given.'),
    column('question', 'string', 'The question.'),
    column('model', 'string', 'The model that answered, as the reply names it.'),
    column('outcome', 'string', 'searched, not-searched or failed.'),
    column('queries', 'string', 'The queries that the model wrote, one on each line.'),
    column('consulted', 'integer', 'The URLs that it consulted.'),
    column('cited', 'integer', 'Those that it cited.'),
    column('tokens', 'integer', 'The tokens that it took, in and out.'),
    column('text', 'string', 'The answer.'),
  ],
  *rows({ rounds, sources, facts }) {
    const names = new Set(sources.map(({ name }) => name));
    for (const { id, label } of rounds) {
      for (const { source, chunk, at, question, model, outcome, queries, urls, cited, tokens, text } of facts.answers(
        id,
      )) {
        if (!names.has(source)) continue;
        const about = { round: label, source, chunk, at: datetime(at), question, model: model ?? null, outcome };
        yield {
          ...about,
          queries: queries.join('\n') || null,
          consulted: urls.length,
          cited,
          tokens: tokens ?? null,
          text,
        };
      }
    }
  },
};

const citations: Table = {
  name: 'citations',
  rowFor: 'round, answer engine and page that it consulted',
  columns: () => [
    ROUND,
    SOURCE,
    column('url', 'string', "The page's earliest URL, without tracking parameters."),
    ANSWERS,
    column('consulted', 'integer', 'Those that consulted the page.'),
    column('cited', 'integer', 'Those that cited it.'),
    column('site', 'string', 'Its site.'),
    column('outcome', 'string', 'Its outcome in that round.'),
    column('since', 'string', 'If it was read then, what it is in the last round: same, changed, gone or unknown.'),
  ],
  *rows(study) {
    for (const { source, t, answers: searched, mentions } of citationsOf(study)) {
      for (const [page, counts] of [...mentions].sort(([, a], [, b]) => b.cited - a.cited)) {
        yield {
          round: study.label(t),
          source,
          url: withoutTracking(page.url),
          answers: searched.length,
          ...counts,
          site: page.site,
          outcome: page.history[t]?.outcome ?? null,
          since: sinceRound(study, page, t) ?? null,
        };
      }
    }
  },
};

export type AnswerEngineRow = {
  round: string;
  source: string;
  model: string | null;
  newModel: boolean;
  answers: number;
  notSearched: number;
  failed: number;
  cited: number;
  dead: number;
  offTopic: number;
  unknown: number;
  followed: number;
  changedSince: number;
  goneSince: number;
  repeatOverlap: number | null;
  roundOverlap: number | null;
  changed: boolean | null;
};

export function answerEngineRow(study: Study, round: Citations): AnswerEngineRow {
  const { source, t, models, notSearched, failed, cited, repeatOverlap, change } = round;
  const since = cited.map((page) => sinceRound(study, page, t));
  const became = (...wanted: Since[]): number => since.filter((each) => each && wanted.includes(each)).length;
  return {
    round: study.label(t),
    source,
    model: models.join(' ') || null,
    newModel: hasNewModel(round),
    answers: round.answers.length,
    notSearched,
    failed,
    cited: cited.length,
    dead: countHaving(cited, t, 'inaccessible'),
    offTopic: countHaving(cited, t, 'no-match'),
    unknown: countHaving(cited, t, 'unknown'),
    followed: became('same', 'changed', 'gone'),
    changedSince: became('changed'),
    goneSince: became('gone'),
    repeatOverlap,
    roundOverlap: change?.between ?? null,
    changed: change ? hasChanged(change) : null,
  };
}

const answerEngines: Table = {
  name: 'answer-engines',
  rowFor: 'round and answer engine',
  columns: () => [
    ROUND,
    SOURCE,
    column('model', 'string', 'The models that answered, as the replies name them.'),
    column('newModel', 'boolean', 'Whether those differ from the round before.'),
    ANSWERS,
    column('notSearched', 'integer', 'The answers given without a search, and the questions that got no AI Overview.'),
    column('failed', 'integer', 'The answers whose search failed, or that broke off.'),
    column('cited', 'integer', 'The pages that any answer cited.'),
    column('dead', 'integer', 'Those that were inaccessible in that round.'),
    column('offTopic', 'integer', "Those that did not match the topic's query."),
    column('unknown', 'integer', 'Those whose outcome was unknown.'),
    column('followed', 'integer', 'Those that were read then, and whose outcome in the last round is known.'),
    column('changedSince', 'integer', 'The followed pages whose main content differs in the last round.'),
    column('goneSince', 'integer', 'The followed pages that are inaccessible in the last round.'),
    column('repeatOverlap', 'number', 'The mean Jaccard overlap of what two answers to one question cite.'),
    column('roundOverlap', 'number', 'The same, for one answer of this round and one of the round before.'),
    column('changed', 'boolean', 'Whether the rounds differ clearly more than repeats do. Empty with too few answers.'),
  ],
  rows: (study) => citationsOf(study).map((round) => answerEngineRow(study, round)),
};

export const citedSiteRows = (study: Study, { source, t, answers: searched, sites }: Citations): Row[] =>
  sites.map(({ site, answers: citing, change }) => ({
    round: study.label(t),
    source,
    site,
    answers: searched.length,
    cited: citing,
    share: share(citing, searched.length),
    change: change?.estimate ?? null,
    changeLow: change?.low ?? null,
    changeHigh: change?.high ?? null,
  }));

const citedSites: Table = {
  name: 'citation-sites',
  rowFor: 'round, answer engine and site that it cited in that round or the one before',
  columns: () => [
    ROUND,
    SOURCE,
    column('site', 'string', 'The site.'),
    ANSWERS,
    column('cited', 'integer', 'Those that cite the site.'),
    column('share', 'number', 'cited / answers.'),
    column('change', 'number', 'The change in that share since the round before, on the questions that both asked.'),
    column('changeLow', 'number', 'The start of its 95% interval, widened so that all the intervals hold at once.'),
    column('changeHigh', 'number', 'The end of that interval.'),
  ],
  rows: (study) => citationsOf(study).flatMap((round) => citedSiteRows(study, round)),
};

export type CitationOverlapRow = {
  round: string;
  source: string;
  other: string;
  cited: number;
  inFirstTen: number | null;
  returned: number;
  absent: number | null;
};

/** An engine is asked only for the topic's query, so only the cited pages that match it can be looked for there. */
export function citationOverlapRows(
  study: Study,
  { source, t, cited }: Citations,
  rankings: readonly ReadonlyMap<string, Ranking>[],
): CitationOverlapRow[] {
  const matching = cited.filter(({ history }) => history[t]?.outcome === 'match');
  const count = (test: (page: Page) => boolean | undefined): number => matching.filter(test).length;
  return study.sources.flatMap(({ name, searches }, s) => {
    const search = searches[t];
    if (!search || !capabilitiesOf(search.profile).ranks) return [];
    const first = rankings[t]?.get(name)?.pages.slice(0, FIRST_RESULTS);
    const isAbsent = ({ statuses }: Page): boolean =>
      statuses[s]?.[t] === STATUS.forgotten || statuses[s]?.[t] === STATUS.uncovered;
    return {
      round: study.label(t),
      source,
      other: name,
      cited: matching.length,
      inFirstTen: first?.length ? count(({ id }) => first.includes(study.pageId(id))) : null,
      returned: count(({ history }) => history[t]?.sources.includes(name)),
      absent: capabilitiesOf(search.profile).isSampled ? null : count(isAbsent),
    };
  });
}

const citationOverlap: Table = {
  name: 'citation-overlap',
  rowFor: 'round, answer engine and ordinary engine',
  columns: () => [
    ROUND,
    SOURCE,
    column('other', 'string', "The ordinary engine's name."),
    column('cited', 'integer', "The cited pages that match the topic's query."),
    column('inFirstTen', 'integer', "Those among the other engine's first ten results for the unsplit query."),
    column('returned', 'integer', 'Those that it returned at all.'),
    column('absent', 'integer', 'Those that it was shown not to have. Empty where only its top was read.'),
  ],
  rows(study) {
    const rounds = citationsOf(study);
    const rankings = rounds.length > 0 ? rankingsOf(study) : [];
    return rounds.flatMap((round) => citationOverlapRows(study, round, rankings));
  },
};

export const ANSWER_TABLES: readonly Table[] = [answers, citations, answerEngines, citedSites, citationOverlap];
