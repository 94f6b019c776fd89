// Measures of sampled sources. They start from the few pages that such a source gave, and need no scan of the study.
// This file gathers an answer engine's answers, citations.ts counts what they cite, and answer-change.ts tests whether
// that has changed by more than repeats differ. top-lists.ts follows the top of a ranking from round to round.
import type { AnswerFact } from '../../../model/answer.js';
import { groupedBy } from '../../../system/maps.js';
import type { Page } from '../../classify/pages.js';
import type { Study } from '../../study.js';

/** An answer that searched the Web, with those of its pages that are in view. */
export interface SearchedAnswer {
  readonly question: string;
  readonly consulted: ReadonlySet<Page>;
  readonly cited: ReadonlySet<Page>;
}

/** One answer engine in one round. */
export interface AnswerRound {
  readonly source: string;
  /** The round's place. */
  readonly t: number;
  readonly answers: readonly SearchedAnswer[];
  readonly notSearched: number;
  readonly failed: number;
  /** The models that answered, as the replies name them. */
  readonly models: readonly string[];
  /** The last earlier round in which it gave an answer that searched. */
  readonly before: AnswerRound | undefined;
}

/** Finds the page of a URL. The same page is always the same object, so that sets of pages can be compared. */
export function pageFinder(study: Study): (url: string) => Page | undefined {
  const known = new Map<number, Page | undefined>();
  return (url) => {
    const id = study.facts.idOf(url);
    if (id === undefined) return undefined;
    const pageId = study.pageId(id);
    if (!known.has(pageId)) known.set(pageId, study.page(id));
    return known.get(pageId);
  };
}

/** Each round of each answer engine, in order of round. */
export function answerRoundsOf(study: Study): AnswerRound[] {
  const pageOf = pageFinder(study);
  const pagesAt = (urls: readonly string[]): Set<Page> => new Set(urls.flatMap((url) => pageOf(url) ?? []));
  const latest = new Map<string, AnswerRound>();

  function roundOf(source: string, t: number, given: readonly AnswerFact[]): AnswerRound {
    const having = (wanted: AnswerFact['outcome']): AnswerFact[] => given.filter(({ outcome }) => outcome === wanted);
    const round = {
      source,
      t,
      answers: having('searched').map(({ question, urls, cited }) => ({
        question,
        consulted: pagesAt(urls),
        cited: pagesAt(urls.slice(0, cited)),
      })),
      notSearched: having('not-searched').length,
      failed: having('failed').length,
      models: [...new Set(given.flatMap(({ model }) => model ?? []))].sort(),
      before: latest.get(source),
    };
    if (round.answers.length > 0) latest.set(source, round);
    return round;
  }

  return study.rounds.flatMap(({ id }, t) => {
    const engines = study.sources.filter(({ searches }) => searches[t]?.profile.sample === 'answers');
    const all = engines.length > 0 ? study.facts.answers(id) : [];
    return engines.map(({ name }) =>
      roundOf(
        name,
        t,
        all.filter(({ source }) => source === name),
      ),
    );
  });
}

/** A vendor may put a new model behind the name that the topic gives. */
export const hasNewModel = ({ models, before }: AnswerRound): boolean =>
  before !== undefined && models.length > 0 && models.join() !== before.models.join();

/** For each question, its answers. */
export const byQuestion = (answers: readonly SearchedAnswer[]): Map<string, SearchedAnswer[]> =>
  groupedBy(answers, ({ question }) => question);
