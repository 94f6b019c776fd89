import type { Body } from '../../model/document.js';
import { decodeText } from '../charset.js';
import type { PartialExtraction } from '../context.js';

const JSON_ESCAPE = /\\(?:u[\da-fA-F]{4}|["\\/bfnrt])/g;

/** In JSON, `\n` would glue an n to the next word, and `\u00e9` would hide a letter. */
const unescaped = (json: string): string => json.replace(JSON_ESCAPE, (escape) => JSON.parse(`"${escape}"`) as string);

export function read({ bytes, contentType }: Body): PartialExtraction {
  const { text, charset } = decodeText(bytes, { contentType, markup: false });
  const isJson = /^\s*(?:\[\s*)*(?:\{\s*)?"/.test(text.slice(0, 200)) && /^\s*[[{]/.test(text);
  // Manual pages made for line printers strike a letter twice for bold.
  const plain = text.includes('\b') ? text.replace(/.[\b]/g, '') : text;
  return { text: isJson || /^[^;]*[/+]json/i.test(contentType ?? '') ? unescaped(text) : plain, charset };
}
