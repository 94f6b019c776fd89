/** Where TeX's font encodings (OT1, T1 and 8r) keep ligatures and other letters, among the control codes. */
// prettier-ignore
const LETTERS: Readonly<Record<string, string>> = {
  '\x02': 'fi', '\x03': 'fl', '\x0b': 'ff', '\x0c': 'fi', '\x0d': 'fl', '\x0e': 'ffi', '\x0f': 'ffl', '\x10': 'ı',
};
const OT1: Readonly<Record<string, string>> = {
  '\x19': 'ß',
  '\x1a': 'æ',
  '\x1b': 'œ',
  '\x1c': 'ø',
  '\x1d': 'Æ',
  '\x1e': 'Œ',
  '\x1f': 'Ø',
};
const T1: Readonly<Record<string, string>> = {
  '\x19': 'ı',
  '\x1b': 'ff',
  '\x1c': 'fi',
  '\x1d': 'fl',
  '\x1e': 'ffi',
  '\x1f': 'ffl',
};

/** Accents that TeX sets as characters of their own, before their letter. */
// prettier-ignore
const ACCENTS: Readonly<Record<string, string>> = {
  '\x12': '\u0300', '\x13': '\u0301', '\x14': '\u030c', '\x15': '\u0306', '\x18': '\u0327', '\x7f': '\u0308',
  '´': '\u0301', '¨': '\u0308', ˆ: '\u0302', '˜': '\u0303', ˇ: '\u030c', '˘': '\u0306', '¸': '\u0327', '˚': '\u030a', '˝': '\u030b', '`': '\u0300',
};

/**
 * `na¨ıve` as `naïve`. A grave accent before a word is a quotation mark, and an acute before `s` or `t` an apostrophe.
 */
export const withAccentsJoined = (text: string): string =>
  text.replace(
    /([\x12-\x14\x18\x7f¨ˆ˜ˇ˘¸˚˝]|´(?![st]\b)|`(?<=[a-z]`)(?=[aeiouı]))([a-zA-Zı])/g,
    (_, accent: string, letter: string) => `${letter === 'ı' ? 'i' : letter}${ACCENTS[accent]}`.normalize(),
  );

/** Text in TeX's own codes, as Unicode. */
export function fromTexCodes(text: string): string {
  const uses = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  // "fi" is the commonest ligature, and tells the encodings apart.
  const encoding = uses(/\x0c[a-z]/g) > uses(/\x1c[a-z]/g) ? OT1 : T1;
  return withAccentsJoined(
    text.replace(/[\x02\x03\x0b-\x10\x19-\x1f]/g, (code) => LETTERS[code] ?? encoding[code] ?? ' '),
  );
}
