import { createRequire } from 'node:module';
import { mainContentOf } from '../../../content/main-content.js';
import { fold } from '../../../query/fold.js';
import { spelledWordsOf, wordsOf } from '../../../query/words.js';
import { entryOf } from '../../../system/maps.js';
import { sumOf } from '../../../system/sum.js';
import type { Study } from '../../study.js';
import { keywordsOf } from '../../tables/texts.js';
import type { Drawn, Group, GroupName, Groups } from './groups.js';
import { loadLanguageDetector } from './language.js';

/** Only the beginning of a long text is read. Otherwise a few books would hold every term. */
const CHARACTERS_READ = 10_000;
/** Up to this many pages, templates are learnt from all of a site's pages. Beyond, only from those that were drawn. */
const MOST_SEPARATED_IN_FULL = 3000;
const MOST_COMPARED = 5;
const LONGEST_WORD = 30;

/** A word with a letter in it: three characters or more, or two in scripts whose words are that short. */
const IS_TERM = /^(?=.*\p{L})(?:.{3,}|[\p{sc=Han}\p{sc=Hangul}\p{sc=Katakana}]{2})$/u;

/** What one page says. */
export interface PageTerms {
  readonly language: string | undefined;
  readonly terms: ReadonlySet<string>;
}

/** For each site of a group, the pages of it that were read. */
export type SiteWords = ReadonlyMap<string, readonly PageTerms[]>;

export type Vocabularies = Readonly<Record<GroupName, SiteWords>>;

function stopWordsOf(): (language: string | undefined) => ReadonlySet<string> {
  const lists = createRequire(import.meta.url)('stopwords-iso') as Record<string, string[] | undefined>;
  const sets = new Map<string | undefined, Set<string>>();
  // Pages in any language have some English in them.
  return (language) => entryOf(sets, language, () => new Set([...(lists.en ?? []), ...(lists[language ?? ''] ?? [])]));
}

/** Gives a drawn page's main content. */
function mainTextReader(study: Study, groups: Groups): (page: Drawn, ofSite: readonly Drawn[]) => string {
  const { facts, view } = study;
  const pages = sumOf([groups.last, groups.lost, groups.offTopic], (group) => group.pages);
  if (view.exact || pages <= MOST_SEPARATED_IN_FULL) return ({ text }) => study.mainText(text);
  const known = new Map<number, { text: string; title: string | undefined; isHtml: boolean }>();
  const read = ({ text, document }: Drawn): { text: string; title: string | undefined; isHtml: boolean } =>
    entryOf(known, text, () => {
      const { title, type } = facts.document(document);
      return { text: facts.text(text).slice(0, 2 * CHARACTERS_READ), title, isHtml: type === 'html' };
    });
  return (page, ofSite) => {
    const own = read(page);
    const others = ofSite.filter(({ text }) => text !== page.text).slice(0, MOST_COMPARED);
    return own.isHtml ? mainContentOf(own, others.map(read)) : own.text;
  };
}

/**
 * Reads the main content of the pages that were drawn. The query's own words and each language's commonest are left
 * out.
 */
export async function vocabulariesOf(study: Study, groups: Groups): Promise<Vocabularies> {
  const languageOf = await loadLanguageDetector();
  const stopWordsIn = stopWordsOf();
  const mainTextOf = mainTextReader(study, groups);
  const asked = new Set(keywordsOf(study).flatMap(wordsOf));
  const usable = new Map<string, boolean>();
  const isUsable = (word: string): boolean =>
    entryOf(usable, word, () => word.length <= LONGEST_WORD && IS_TERM.test(word) && !asked.has(fold(word)));

  function wordsIn(text: string): PageTerms {
    const opening = text.slice(0, CHARACTERS_READ);
    const language = languageOf(opening);
    const stopWords = stopWordsIn(language);
    const words = spelledWordsOf(opening);
    const terms = new Set([...new Set(words)].filter((word) => !stopWords.has(word) && isUsable(word)));
    return { language, terms };
  }

  const known = new Map<number, PageTerms>();
  const wordsOfSite = (pages: readonly Drawn[]): PageTerms[] =>
    pages.map((page) => entryOf(known, page.text, () => wordsIn(mainTextOf(page, pages))));
  const read = ({ bySite }: Group): SiteWords =>
    new Map([...bySite].map(([site, pages]) => [site, wordsOfSite(pages)]));
  return Object.fromEntries(Object.entries(groups).map(([name, group]) => [name, read(group)])) as Vocabularies;
}
