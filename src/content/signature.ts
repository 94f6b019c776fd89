import { spelledWordsOf } from '../query/words.js';

/** Five to seven words find a page best (Klein and Nelson 2008). */
const SIGNATURE_WORDS = 5;
/** A word's count is capped, so that rarity weighs more than repetition (Phelps and Wilensky 2000). */
const MOST_USES = 3;
const LONGEST_TEXT = 20_000;
const TITLE_WORDS = { fewest: 2, most: 12 };

const wordsIn = (text: string): string[] =>
  spelledWordsOf(text.slice(0, LONGEST_TEXT)).filter((word) => !/\d/.test(word) && word.length > 1);

/** Returns the function that gives a text's signature: the words that it uses often and the other texts seldom. */
export function signaturesAmong(others: readonly string[]): (text: string) => string[] {
  const textsWith = new Map<string, number>();
  for (const other of others) {
    for (const word of new Set(wordsIn(other))) textsWith.set(word, (textsWith.get(word) ?? 0) + 1);
  }
  return (text) => {
    const uses = new Map<string, number>();
    for (const word of wordsIn(text)) uses.set(word, Math.min(MOST_USES, (uses.get(word) ?? 0) + 1));
    const weightOf = (word: string): number =>
      (uses.get(word) ?? 0) * Math.log((others.length + 2) / (1 + (textsWith.get(word) ?? 0)));
    // Of two words that are equally rare in the study, the longer is likely to be rarer on the Web.
    return [...uses.keys()].sort((a, b) => weightOf(b) - weightOf(a) || b.length - a.length).slice(0, SIGNATURE_WORDS);
  };
}

/** The start of a main content's first line, which is its own title. A single word, such as "Contact", would find anything. */
export function titlePhraseOf(main: string): string | undefined {
  const words = spelledWordsOf(main.slice(0, LONGEST_TEXT).split('\n', 1)[0] ?? '');
  return words.length < TITLE_WORDS.fewest ? undefined : words.slice(0, TITLE_WORDS.most).join(' ');
}
