// mammoth reads the body, and our own pass over the XML adds the rest. Of 8 known phrases in Apache Tika's test files,
// mammoth alone found 5.
import mammoth from 'mammoth';
import type { Zip } from '../containers/zip.js';
import type { Context, PartialExtraction } from '../context.js';
import { readHtml } from '../html/html-text.js';
import { embeddedText, lines } from '../office/text.js';
import { GRAPHICS, objectsOf, partText, related } from '../office/open-xml.js';
import { joined } from '../shortfall.js';
import { supplemented } from '../supplement.js';

/** mammoth builds a tree some fifty times the size of the XML. */
const MAMMOTH_BYTES = 8 * 1024 * 1024;

/** The body, with its notes, links and symbol fonts resolved. */
async function bodyOf(zip: Zip): Promise<PartialExtraction | undefined> {
  if (zip.shortfall || zip.size(/\.(?:xml|rels)$/) > MAMMOTH_BYTES) return undefined;
  const convertImage = mammoth.images.imgElement(async () => ({ src: '' }));
  try {
    return readHtml(
      (await mammoth.convertToHtml({ buffer: zip.bytes }, { convertImage, includeEmbeddedStyleMap: false })).value,
    );
  } catch {
    return undefined;
  }
}

export async function read(zip: Zip, context: Context): Promise<PartialExtraction> {
  const main = zip.names(/^word\/document\d*\.xml$/i);
  const others = [
    ...zip.names(/^word\/(?:header|footer|footnotes|endnotes|comments)\d*\.xml$/i),
    ...zip.names(GRAPHICS),
  ];
  const parts = lines([...main, ...others].map((name) => partText(zip, name)));
  const body = await bodyOf(zip);
  // mammoth leaves out headers, footers, charts, equations, ruby and moved text.
  const text = lines(body ? supplemented(body.text, parts) : parts, await embeddedText(objectsOf(zip, main), context));
  // Generators often wrap a page or an RTF file, which Word shows as part of the body.
  const chunks = [];
  for (const name of related(zip, main, /\/aFChunk$/))
    chunks.push(await context.readInner({ bytes: zip.read(name), name }));
  return { ...joined([{ text }, ...chunks]), reader: body ? 'mammoth' : 'docx', links: body?.links };
}
