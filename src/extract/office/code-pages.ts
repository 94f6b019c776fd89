import iconv from 'iconv-lite';

// prettier-ignore
const NAMED: Readonly<Record<number, string>> = {
  932: 'shift_jis', 936: 'gbk', 949: 'euc-kr', 950: 'big5', 10000: 'macintosh', 10006: 'macgreek',
  10007: 'maccyrillic', 10029: 'maccenteuro', 10081: 'macturkish', 32768: 'macintosh', 65001: 'utf-8',
};

/** The charset of a Windows code page. */
export function codePageCharset(page: number): string {
  const name = NAMED[page] ?? (page >= 1250 && page <= 1258 ? `windows-${page}` : `cp${page}`);
  return iconv.encodingExists(name) ? name : 'windows-1252';
}

/** The code page that a font's character set stands for. */
// prettier-ignore
export const FONT_CODE_PAGES: Readonly<Record<number, number>> = {
  0: 1252, 77: 10000, 78: 932, 79: 949, 80: 936, 81: 950, 85: 10006, 86: 10081, 88: 10029, 89: 10007, 128: 932, 129: 949,
  134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258, 177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250,
  254: 437, 255: 850,
};

// prettier-ignore
const LANGUAGES: readonly (readonly [number, readonly number[]])[] = [
  [1250, [0x05, 0x0e, 0x15, 0x18, 0x1a, 0x1b, 0x1c, 0x24]], [1251, [0x02, 0x19, 0x22, 0x23, 0x2f]], [1253, [0x08]],
  [1254, [0x1f]], [1255, [0x0d]], [1256, [0x01, 0x20, 0x29]], [1257, [0x25, 0x26, 0x27]], [874, [0x1e]], [932, [0x11]],
  [949, [0x12]], [936, [0x04]],
];

/** The code page in which Windows wrote a language. */
export function languageCodePage(language: number): number {
  if (language === 0x404 || language === 0xc04) return 950;
  return LANGUAGES.find(([, primaries]) => primaries.includes(language & 0x3ff))?.[0] ?? 1252;
}
