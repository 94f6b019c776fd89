export const withoutDirectionMarks = (text: string): string => text.replace(/\p{Bidi_Control}/gu, '');

/** Text from the Web or a file, made safe for one line of a terminal or a log. */
export const printable = (text: string): string =>
  text.replace(/[\t\n\r]+/g, ' ').replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');

/** Text from the Web for an HTML page, in which each paragraph sets its own direction and needs no marks for it. */
export const displayable = (text: string): string => printable(withoutDirectionMarks(text));

/** A title or a passage as one cell of a table, or nothing if it is empty. Direction marks are dropped, not shown. */
export const printableLine = (text = ''): string | null => displayable(text.replace(/\s+/g, ' ')).trim() || null;

/** `1 round`, `1,200 rounds`. */
export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${count.toLocaleString('en')} ${count === 1 ? noun : plural}`;

// JSON permits these as they are, but terminals obey some, line readers split at others, and the rest reverse text.
const UNSAFE_IN_JSON = /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

const asJsonEscape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** JSON that is safe to print in a terminal, and parses to the same value. */
export const printableJson = (value: unknown, indent?: number): string =>
  JSON.stringify(value, null, indent).replace(UNSAFE_IN_JSON, asJsonEscape);
