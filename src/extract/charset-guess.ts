import { analyse } from 'chardet';

const SEARCHED = 262_144;
const SAMPLED = 16_384;

/**
 * Charsets that chardet misses: the bytes that their letters use, and the few commonest letters, which make a quarter
 * of any text.
 */
const UNRECOGNISED: readonly (readonly [string, RegExp, RegExp])[] = [
  ['ibm866', /[\x80-\xaf\xe0-\xf1]/g, /[\xa0\xa5\xa8\xad\xae]/g],
  ['windows-874', /[\xa1-\xda\xe0-\xed]/g, /[\xa1\xb9\xc3\xd1\xd2\xe0\xe8\xe9]/g],
];

/** The lines that have bytes beyond ASCII. Markup and English would drown them. */
function sampleOf(bytes: Buffer): string {
  const start = Math.max(0, bytes.findIndex((byte) => byte > 0x7f) - 200);
  const lines = bytes.toString('latin1', start, start + SEARCHED).split(/<[^<>\x80-\xff]*>|\n/);
  return lines
    .filter((line) => /[\x80-\xff]/.test(line))
    .join(' ')
    .slice(0, SAMPLED);
}

/** The labels of the charsets that undeclared text may be in, likeliest first. */
export function guessCharsets(bytes: Buffer): string[] {
  const sample = sampleOf(bytes);
  const words = sample.match(/[\x80-\xff]{3,}/g)?.join('') ?? '';
  const share = (pattern: RegExp): number => (words.match(pattern)?.length ?? 0) / words.length;
  const own = UNRECOGNISED.filter(([, all, common]) => words.length >= 30 && share(all) > 0.97 && share(common) > 0.27);
  const guesses = analyse(Buffer.from(sample, 'latin1')).filter(({ name }) => !/^(?:utf|iso-2022)/i.test(name));
  // KOI8-U has Ukrainian letters where KOI8-R has the corners of boxes.
  const ukrainian = /[\xc0-\xdf][\xa4\xa6\xa7]/.test(sample);
  return [
    ...own.map(([name]) => name),
    ...guesses.map(({ name }) => (name === 'KOI8-R' && ukrainian ? 'KOI8-U' : name)),
  ];
}
