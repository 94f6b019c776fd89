// The tables that quote: the pages' texts, the query's words in their context, and what the engines showed.
import type { Observation } from '../../model/facts.js';
import { isRead } from '../../model/outcome.js';
import { clausesOf } from '../../query/implication.js';
import { occurrenceFinder } from '../../query/occurrences.js';
import { queryOf } from '../../query/parse.js';
import { printableLine } from '../../system/printable.js';
import { loadLanguageDetector } from '../measures/content/language.js';
import type { Study } from '../study.js';
import { CHUNK } from './chunks.js';
import { PAGE_URL, ROUND, SOURCE, column, type Table } from './table.js';

/** The characters shown on each side of a keyword. */
const CONTEXT = 60;

const FIRST_ROUND = column('round', 'string', 'The round in which the page came to have this text.');
const TITLE = column('title', 'string', "The document's title.");

/** One text of a page, which lasts until another is read. */
interface Version {
  readonly url: string;
  readonly t: number;
  readonly seen: Observation;
  readonly text: number;
  /** The place of the last round that read it. */
  last: number;
}

function* versionsIn(study: Study): Generator<Version> {
  for (const { url, history } of study.pages()) {
    const versions: Version[] = [];
    for (const [t, seen] of history.entries()) {
      // What a wall or an error page says is not the page's text.
      if (seen?.text === undefined || !isRead(seen.outcome)) continue;
      const current = versions.at(-1);
      if (current?.text === seen.text) current.last = t;
      else versions.push({ url, t, seen, text: seen.text, last: t });
    }
    yield* versions;
  }
}

const titleOf = ({ facts }: Study, { document }: Observation): string | null =>
  printableLine(document === undefined ? undefined : facts.document(document).title);

export const texts: Table = {
  name: 'texts',
  rowFor: "version of a page's text",
  quotes: true,
  columns: () => [
    FIRST_ROUND,
    PAGE_URL,
    TITLE,
    column('language', 'string', 'The language of the main content, as in ISO 639-1. Empty where it is not clear.'),
    column('text', 'string', 'All that a reader can see.'),
    column('mainText', 'string', "The text without the site's template."),
    column('outcome', 'string', 'match or no-match.'),
    column('type', 'string', "The document's type."),
    column('lastRound', 'string', 'The last round in which it was read with this text.'),
  ],
  async *rows(study) {
    const { rounds, facts } = study;
    const languageOf = await loadLanguageDetector();
    for (const { url, t, seen, text, last } of versionsIn(study)) {
      const mainText = study.mainText(text);
      yield {
        round: rounds[t]?.label ?? null,
        url,
        title: titleOf(study, seen),
        language: languageOf(mainText) ?? null,
        text: facts.text(text),
        mainText,
        outcome: seen.outcome,
        type: seen.type ?? null,
        lastRound: rounds[last]?.label ?? null,
      };
    }
  },
};

/** The words and phrases that the study's query asks for. */
export function keywordsOf({ rounds }: Study): string[] {
  const wanted = clausesOf(queryOf(rounds.at(-1)?.topic.query)).flatMap(({ include }) => include);
  return [...new Set(wanted.filter(({ kind }) => kind === 'term').map(({ value }) => value))];
}

/** The whole lines of a text that some part of it lies in. */
function linesAround(text: string, start: number, end: number): string[] {
  const lineEnd = text.indexOf('\n', end);
  return text.slice(text.lastIndexOf('\n', start) + 1, lineEnd < 0 ? undefined : lineEnd).split('\n');
}

export const contexts: Table = {
  name: 'contexts',
  rowFor: "occurrence of one of the query's words, in a version of a page's text (keywords in context)",
  quotes: true,
  columns: () => [
    FIRST_ROUND,
    PAGE_URL,
    column('term', 'string', 'The word or phrase, as the query has it.'),
    column('before', 'string', 'The text before it.'),
    column('keyword', 'string', 'The word or phrase, as the page has it.'),
    column('after', 'string', 'The text after it.'),
    column('place', 'string', "main, or template if it stands in the site's template."),
  ],
  *rows(study) {
    const { rounds, facts } = study;
    const keywords = keywordsOf(study);
    if (keywords.length === 0) return;
    const occurrencesIn = occurrenceFinder(
      keywords,
      rounds.at(-1)?.topic.match === 'substring' ? 'substring' : 'words',
    );
    for (const { url, t, seen, text: id } of versionsIn(study)) {
      if (seen.outcome !== 'match') continue;
      const text = facts.text(id);
      const mainLines = new Set(study.mainText(id).split('\n'));
      // The main content has only the page's own part of its title.
      const [ownTitle = ''] = mainLines;
      for (const { term, start, end } of occurrencesIn(text)) {
        const keyword = text.slice(start, end);
        const isInOwnTitle = text.lastIndexOf('\n', start) < 0 && ownTitle.includes(keyword);
        const isMain = isInOwnTitle || linesAround(text, start, end).some((line) => mainLines.has(line));
        const before = text.slice(Math.max(0, start - CONTEXT), start);
        const after = text.slice(end, end + CONTEXT);
        yield {
          round: rounds[t]?.label ?? null,
          url,
          term,
          before: printableLine(start > CONTEXT ? before.replace(/^\S{0,20}\s|^\p{Cs}/u, '') : before),
          keyword: printableLine(keyword),
          after: printableLine(end + CONTEXT < text.length ? after.replace(/\s\S{0,20}$|\p{Cs}$/u, '') : after),
          place: isMain ? 'main' : 'template',
        };
      }
    }
  },
};

export const snippets: Table = {
  name: 'snippets',
  rowFor: 'result received, with the title and the snippet that the engine gave',
  quotes: true,
  columns: () => [
    ROUND,
    SOURCE,
    CHUNK,
    column('rank', 'integer', "Its place among the chunk's results, from 1."),
    column('url', 'string', 'The URL.'),
    column('title', 'string', 'The title that the engine gave.'),
    column('snippet', 'string', 'The passage or summary that the engine gave.'),
  ],
  async *rows({ rounds, facts, shownResults }) {
    for (const round of rounds) {
      for await (const { chunk, results } of shownResults?.(round) ?? []) {
        const byUrl = new Map(results.map((result) => [result.url, result]));
        for (const retrieval of facts.retrievals(round.id, chunk)) {
          const { title, snippet } = byUrl.get(retrieval.url) ?? {};
          yield { round: round.label, ...retrieval, title: printableLine(title), snippet: printableLine(snippet) };
        }
      }
    }
  },
};
