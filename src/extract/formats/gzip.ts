import { gunzipSync } from 'node:zlib';
import type { Body } from '../../model/document.js';
import { inflate } from '../containers/inflate.js';
import type { Context, PartialExtraction } from '../context.js';
import { shortfallOf } from '../shortfall.js';

export async function read(body: Body, context: Context): Promise<PartialExtraction> {
  const { bytes, whole } = inflate(gunzipSync, body.bytes, context.budget);
  const inner = await context.readInner({ bytes, name: body.name?.replace(/\.gz$/i, '') });
  return {
    ...inner,
    type: 'archive',
    reader: `gzip+${inner.reader}`,
    ...(whole ? {} : shortfallOf('damaged', 'the file ends early')),
  };
}
