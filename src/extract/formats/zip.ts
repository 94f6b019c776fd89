import type { Body, DocumentType } from '../../model/document.js';
import { bufferOf } from '../bytes.js';
import { readMembers } from '../containers/members.js';
import { Zip } from '../containers/zip.js';
import type { Context, PartialExtraction } from '../context.js';
import { shortfallFrom } from '../shortfall.js';

interface Package {
  readonly type: DocumentType;
  /** A member that only this format has. */
  readonly sign: RegExp;
  load(): Promise<{ read(zip: Zip, context: Context): PartialExtraction | Promise<PartialExtraction> }>;
}

const PACKAGES: readonly Package[] = [
  { type: 'docx', sign: /^word\/document\d*\.xml$/i, load: () => import('./docx.js') },
  { type: 'xlsx', sign: /^xl\/(?:workbook\.(?:xml|bin)|worksheets\/.+)$/i, load: () => import('./xlsx.js') },
  { type: 'pptx', sign: /^ppt\/(?:presentation\.xml|slides\/.+)$/i, load: () => import('./pptx.js') },
  { type: 'epub', sign: /^META-INF\/container\.xml$/, load: () => import('./epub.js') },
  { type: 'odf', sign: /^content\.xml$/, load: () => import('./odf.js') },
];

/** A zip file is a document in one of the formats built on it, or else an archive of files. */
export async function read({ bytes }: Body, context: Context): Promise<PartialExtraction> {
  const zip = await Zip.open(bufferOf(bytes), context.budget);
  const isOpenDocument = zip.has('mimetype') || zip.has('META-INF/manifest.xml');
  const format = PACKAGES.find(({ type, sign }) => zip.names(sign).length > 0 && (type !== 'odf' || isOpenDocument));
  if (!format) {
    const members = zip.names().map((name) => ({ name, read: () => zip.read(name) }));
    return { ...(await readMembers('zip', members, context)), ...zip.shortfall };
  }
  const named = { type: format.type, reader: format.type };
  try {
    return { ...named, ...(await (await format.load()).read(zip, context)), ...zip.shortfall };
  } catch (error) {
    return { ...named, text: '', ...(zip.shortfall ?? shortfallFrom(error)) };
  }
}
