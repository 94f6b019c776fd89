import iconv from 'iconv-lite';
import PostalMime from 'postal-mime';
import type { Body, Shortfall } from '../../model/document.js';
import { bufferOf } from '../bytes.js';
import { decodeAs, decodeLegacy } from '../charset.js';
import type { PartialExtraction } from '../context.js';
import { readHtml } from '../html/html-text.js';
import { shortfallOf } from '../shortfall.js';

const WESTERN = 'windows-1252';

/**
 * postal-mime takes a part that declares no charset for Windows-1252, which turns Russian into nonsense. And Node 20
 * gives some letters of that charset, such as œ, as control characters. So such text is decoded again from its bytes.
 */
function corrected(decoded: string): string {
  const text = decoded.replace(/[\x80-\x9f]+/g, (controls) => decodeAs(Buffer.from(controls, 'latin1'), WESTERN));
  const bytes = iconv.encode(text, WESTERN);
  return decodeAs(bytes, WESTERN) === text && !text.includes('\ufffd') ? decodeLegacy(bytes, WESTERN).text : text;
}

/** postal-mime does not report a file that is cut short, or a part that it cannot decode. */
function shortfallIn(file: Buffer, contentType: string, text: string): Shortfall {
  const [, quoted, bare] = /boundary\s*=\s*(?:"([^"]+)"|([^\s;]+))/i.exec(contentType) ?? [];
  if (!file.includes(`--${quoted ?? bare}--`)) return shortfallOf('damaged', 'the file ends early');
  return text.includes('\ufffd') ? shortfallOf('partly-read', 'its charset is not declared rightly') : {};
}

/** A page saved as one file by a browser or by Word. */
export async function read({ bytes }: Body): Promise<PartialExtraction> {
  const { html, text = '', headers } = await PostalMime.parse(bytes);
  const found = html === undefined ? { text: corrected(text) } : readHtml(corrected(html));
  const contentType = headers.find(({ key }) => key === 'content-type')?.value ?? '';
  // Its links are relative to the address that it was saved from, and not to this file's.
  const { title, shortfall, shortfallDetail } = found;
  return {
    text: found.text,
    title,
    shortfall,
    shortfallDetail,
    ...shortfallIn(bufferOf(bytes), contentType, found.text),
  };
}
