import type { Extraction } from '../../model/document.js';
import type { Context, PartialExtraction } from '../context.js';
import { joined, shortfallOf } from '../shortfall.js';

export interface ArchiveMember {
  readonly name: string;
  read(): Uint8Array;
}

const SYSTEM_FILE = /(?:^|\/)(?:__MACOSX\/|\._|\.DS_Store$|Thumbs\.db$|desktop\.ini$)/i;
const PAGE = /\.x?html?$/i;
const PAGE_ASSET = /\.(?:css|m?js|map|png|jpe?g|gif|webp|ico|woff2?|[ot]tf|eot)$/i;

/** An archive's text is that of all its files. It is whole only if each of them was read in full. */
export async function readMembers(
  container: string,
  members: readonly ArchiveMember[],
  context: Context,
): Promise<PartialExtraction> {
  // Beside a page, pictures, styles and scripts are parts of it, as they are on the Web.
  const hasPage = members.some(({ name }) => PAGE.test(name));
  const parts: Extraction[] = [];
  for (const member of members) {
    const { name } = member;
    if (SYSTEM_FILE.test(name) || (hasPage && PAGE_ASSET.test(name))) continue;
    const bytes = member.read();
    if (bytes.length === 0) continue;
    const part = await context.readInner({ bytes, name });
    const why = part.shortfall && shortfallOf(part.shortfall, [name, part.shortfallDetail].filter(Boolean).join(': '));
    parts.push({ ...part, ...why });
  }
  const readers = new Set(parts.flatMap(({ reader }) => reader.split('+')).filter((reader) => reader !== 'none'));
  return { ...joined(parts), reader: [...new Set([container, ...readers])].join('+') };
}
