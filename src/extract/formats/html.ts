import type { Body } from '../../model/document.js';
import { toUtf8 } from '../charset.js';
import { readPage } from '../html/page.js';
import type { Reading } from '../reader.js';

export function read({ bytes, contentType }: Body): Reading {
  const page = toUtf8(bytes, { contentType });
  return { ...readPage(page.bytes), charset: page.charset };
}
