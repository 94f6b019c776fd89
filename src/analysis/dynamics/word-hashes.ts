import { MAYBE_BREAK } from '../../model/document.js';
import { LETTER, UNSPACED, spelledWordsOf } from '../../query/words.js';

const BEYOND_ASCII = /[^\0-\x7f]/;
const IS_LETTER = new RegExp(`[${LETTER}]`, 'u');
const IS_UNSPACED = new RegExp(`[${UNSPACED}]`, 'u');

const KIND = { unseen: 0, gap: 1, letter: 2, special: 3 } as const;
/** The kind of each UTF-16 unit, filled in as units are met. */
const kinds = new Uint8Array(2 ** 16);

function learn(code: number): number {
  const unit = String.fromCharCode(code);
  const isSpecial = (code >= 0xd800 && code <= 0xdfff) || IS_UNSPACED.test(unit);
  return (kinds[code] = isSpecial ? KIND.special : IS_LETTER.test(unit) ? KIND.letter : KIND.gap);
}

function scramble(bits: number): number {
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

/** One evenly spread integer below 2^53 from two of 32 bits. */
export function joinHashes(a: number, b: number): number {
  const low = scramble(a ^ Math.imul(b, 0x9e3779b1));
  return (scramble(b ^ low) >>> 11) * 2 ** 32 + (low >>> 0);
}

/** Unless `isSplit`, it gives up at a character that cannot be judged alone. */
function scan(text: string, isSplit: boolean): Float64Array | undefined {
  const hashes = new Float64Array(Math.ceil(text.length / 2));
  let count = 0;
  let a = 1;
  let b = 1;
  let inWord = false;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    const kind = kinds[code] || learn(code);
    if (kind !== KIND.gap) {
      if (kind === KIND.special && !isSplit) return undefined;
      a = Math.imul(a ^ code, 0x01000193);
      b = (Math.imul(b, 0x5bd1e995) + code) | 0;
      inWord = true;
    } else if (inWord) {
      hashes[count++] = joinHashes(a, b);
      a = b = 1;
      inWord = false;
    }
  }
  if (inWord) hashes[count++] = joinHashes(a, b);
  return hashes.subarray(0, count);
}

/** A 53-bit hash of each lower-cased word, in order. Making no string for a word is what lets gigabytes be compared. */
export function wordHashes(text: string): Float64Array {
  const plain = BEYOND_ASCII.test(text)
    ? text.replaceAll(MAYBE_BREAK, '').replaceAll('\u00ad', '').normalize('NFKC')
    : text;
  return scan(plain.toLowerCase(), false) ?? scan(spelledWordsOf(plain).join(' '), true) ?? new Float64Array();
}
