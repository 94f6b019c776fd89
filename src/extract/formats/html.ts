import type { Body } from '../../model/document.js';
import { decodeText } from '../charset.js';
import { readPage } from '../html/page.js';
import type { Reading } from '../reader.js';

export function read({ bytes, contentType }: Body): Reading {
  const { text, charset } = decodeText(bytes, { contentType });
  return { ...readPage(text), charset };
}
