import { decodeXML } from 'entities';
import type { Zip } from '../containers/zip.js';
import type { Context, PartialExtraction } from '../context.js';
import { readCells, withoutCodes } from '../office/cells.js';
import { embeddedText, lines } from '../office/text.js';
import { GRAPHICS, objectsOf, partText } from '../office/open-xml.js';
import { shortfallOf } from '../shortfall.js';
import { supplemented } from '../supplement.js';

/** SheetJS keeps an object for each cell. */
const SHEETJS_BYTES = 48 * 1024 * 1024;
const HEADER = /<(?:\w+:)?(?:odd|even|first)(?:Header|Footer)\b[^>]*>([^<]+)/g;

function cellsOf(zip: Zip): PartialExtraction | undefined {
  if (zip.size(/./) > SHEETJS_BYTES) return undefined;
  // SheetJS never returns from some corrupt members, so each is unpacked here first.
  for (const name of zip.names(/^(?!xl\/worksheets\/[^/]+\.xml$).*[^/]$/i)) zip.read(name);
  if (zip.shortfall) return undefined;
  try {
    return readCells(zip.bytes);
  } catch {
    return undefined;
  }
}

export async function read(zip: Zip, context: Context): Promise<PartialExtraction> {
  const names = zip.names(/^xl\/worksheets\/[^/]+\.xml$/i);
  const headers = names.flatMap((name) =>
    Array.from(zip.text(name).matchAll(HEADER), ([, header = '']) => withoutCodes(decodeXML(header))),
  );
  const strings = zip.names(/^xl\/sharedStrings\.xml$/i).map((name) => partText(zip, name));
  const cells = cellsOf(zip) ?? {
    text: lines(
      strings,
      names.map((name) => partText(zip, name).replace(/^[-\d.E]+$\n?/gm, '')),
    ),
    ...shortfallOf('partly-read', 'its words were read, but not its numbers or the order of its cells'),
  };
  const drawn = [...zip.names(GRAPHICS), ...zip.names(/^xl\/(?:comments|threadedComments\/)[^/]*\.xml$/i)];
  const text = supplemented(lines(cells.text, headers), lines(drawn.map((name) => partText(zip, name))));
  return { ...cells, text: lines(text, await embeddedText(objectsOf(zip, names), context)) };
}
