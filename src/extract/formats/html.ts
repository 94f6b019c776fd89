import type { Body } from '../../model/document.js';
import { toUtf8 } from '../charset.js';
import { readHtml } from '../html/html-text.js';
import type { PartialExtraction } from '../context.js';

export function read({ bytes, contentType }: Body): PartialExtraction {
  const page = toUtf8(bytes, { contentType });
  return { ...readHtml(page.bytes), charset: page.charset };
}
