import { endianness } from 'node:os';
import { MAYBE_BREAK } from '../model/document.js';
import { LETTER, UNSPACED, spelledWordsOf } from '../query/words.js';

const BIG_ENDIAN = endianness() === 'BE';
const IS_LETTER = new RegExp(`[${LETTER}]`, 'u');
const IS_UNSPACED = new RegExp(`[${UNSPACED}]`, 'u');

const KIND = { unseen: 0, gap: 1, letter: 2, special: 3 } as const;
/** The kind of each UTF-16 unit, filled in as units are met. */
const kinds = new Uint8Array(2 ** 16);

const roomFor = (length: number): { units: Uint16Array; halves: Int32Array } => ({
  units: new Uint16Array(length),
  halves: new Int32Array(length + 1),
});
/** A text is scanned without a pause, so all but the longest can share this. */
const SHARED = roomFor(256 * 1024);

function learn(code: number): number {
  const unit = String.fromCharCode(code);
  const isSpecial = (code >= 0xd800 && code <= 0xdfff) || IS_UNSPACED.test(unit);
  const ordinary = IS_LETTER.test(unit) ? KIND.letter : KIND.gap;
  kinds[code] = isSpecial ? KIND.special : ordinary;
  return kinds[code];
}

/** Spreads each bit's effect over all 32. */
export function scramble(bits: number): number {
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

/**
 * Gives up at an emoji or a script without spaces, unless the text `isSplit` into words already. V8 reads the units of
 * an array nearly twice as fast as those of a string.
 */
function scan(text: string, isSplit: boolean): Int32Array | undefined {
  const { length } = text;
  const { units, halves } = length < SHARED.units.length ? SHARED : roomFor(length);
  const bytes = Buffer.from(units.buffer, 0, 2 * length);
  bytes.write(text, 'utf16le');
  if (BIG_ENDIAN) bytes.swap16();
  let count = 0;
  for (let i = 0; i < length; i++) {
    const start = i;
    let low = 1;
    let high = 1;
    for (; i < length; i++) {
      const code = units[i] as number;
      const kind = kinds[code] || learn(code);
      if (kind === KIND.gap) break;
      if (kind === KIND.special && !isSplit) return undefined;
      low = Math.imul(low ^ code, 0x01000193);
      high = Math.imul(high + code, 0x5bd1e995);
    }
    if (i === start) continue;
    halves[count++] = scramble(low);
    halves[count++] = high ^ (high >>> 15);
  }
  return halves.slice(0, count);
}

/**
 * A 64-bit hash of each lower-cased word in turn, as its low and high halves. It makes no string for a word, and takes
 * half the time of a regular expression that fills a Map: 0.2 s against 0.4 s for three million words.
 */
export function wordHashes(text: string): Int32Array {
  const isAscii = Buffer.byteLength(text) === text.length;
  const plain = isAscii ? text : text.replaceAll(MAYBE_BREAK, '').replaceAll('\u00ad', '').normalize('NFKC');
  return scan(plain.toLowerCase(), false) ?? scan(spelledWordsOf(plain).join(' '), true) ?? new Int32Array();
}
