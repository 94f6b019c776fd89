import { inflateRawSync, inflateSync } from 'node:zlib';
import { errorCode } from '../../system/errors.js';
import { hasBlankPart } from '../bytes.js';

const OPTIONS = { maxOutputLength: 32 * 1024 * 1024, chunkSize: 65_536 };
const PACKED = /\/Filter\s*\[?\s*\/FlateDecode/;
/** An image, or the colour profile of one. `/ImageB` and its kin only list what a page may use. */
const PICTURE = /\/Image\b|\/Width|\/N [134]\s*(?:\/[AFL]|>)/;
const FONT = /\/Length1|Type1C|Type0C/;
const FLUSHED = Buffer.from([0, 0, 0xff, 0xff]);

function faultIn(inflate: () => unknown): string | undefined {
  try {
    inflate();
    return undefined;
  } catch (error) {
    return errorCode(error);
  }
}

function isCorrupt(packed: Buffer): boolean {
  const fault = faultIn(() => inflateSync(packed, OPTIONS));
  if (fault !== 'Z_BUF_ERROR') return fault === 'Z_DATA_ERROR';
  // Some writers leave out the checksum, or flush their data and never end it.
  return (
    !packed.subarray(-8).includes(FLUSHED) && faultIn(() => inflateRawSync(packed.subarray(2), OPTIONS)) !== undefined
  );
}

/** PDF readers show what they can of a damaged file and say nothing, so the signs are sought in its bytes. */
export function damageIn(pdf: Buffer): string | undefined {
  const end = pdf.lastIndexOf('%%EOF');
  if (end < 0 || pdf.includes(' obj', end)) return 'the file ends early';
  if (pdf.includes('/Encrypt')) return undefined;
  for (let at = pdf.indexOf('stream'), last = 0; at >= 0;) {
    const stop = pdf.indexOf('endstream', at + 6);
    if (stop < 0) return undefined;
    const before = pdf.toString('latin1', Math.max(0, at - 400), at);
    const dictionary = before.slice(before.lastIndexOf('obj') + 1);
    if (!/>>\s*$/.test(dictionary)) {
      at = pdf.indexOf('stream', at + 6);
      continue;
    }
    if (hasBlankPart(pdf.subarray(last, at))) return 'part of it is blank';
    last = stop;
    const data = pdf.subarray(at + (pdf[at + 6] === 13 && pdf[at + 7] === 10 ? 8 : 7), stop);
    if (data.length > 10 && PACKED.test(dictionary) && !PICTURE.test(dictionary)) {
      // Fonts are large, and unpacking them all would cost more than it tells.
      if (FONT.test(dictionary) ? hasBlankPart(data) : isCorrupt(data)) return 'some of its packed data is corrupt';
    }
    at = pdf.indexOf('stream', stop + 9);
  }
  return undefined;
}
