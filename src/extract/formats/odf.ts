import type { Zip } from '../containers/zip.js';
import type { Context, PartialExtraction } from '../context.js';
import { OPEN_DOCUMENT, OPEN_SPREADSHEET } from '../office/dialects.js';
import { embeddedText, lines } from '../office/text.js';
import { markupText } from '../office/markup-text.js';
import { Unreadable } from '../shortfall.js';

/** A master slide's placeholders ("Click to edit") are not shown. */
const withoutPlaceholders = (styles: string): string =>
  styles
    .split(/(?=<draw:frame\s)|(?<=<\/draw:frame>)/)
    .filter(
      (frame) =>
        !/^<draw:frame[^>]*presentation:class="(?:title|outline|subtitle|notes|page-number|date-time)"/.test(frame),
    )
    .join('');

export async function read(zip: Zip, context: Context): Promise<PartialExtraction> {
  if (zip.has('META-INF/manifest.xml') && zip.text('META-INF/manifest.xml').includes('encryption-data')) {
    throw new Unreadable('encrypted');
  }
  // Charts and formulas are documents in folders of their own. Headers and footers are kept with the styles.
  const contents = ['content.xml', ...zip.names(/\/content\.xml$/)].map((name) => zip.text(name));
  const styles = zip.names(/^styles\.xml$/).map((name) => withoutPlaceholders(zip.text(name)));
  const objects = zip.names(/^Object \d+$/).map((name) => zip.read(name));
  return {
    text: lines(
      [...contents, ...styles].map((xml) =>
        markupText(xml, xml.includes('<office:spreadsheet') ? OPEN_SPREADSHEET : OPEN_DOCUMENT),
      ),
      await embeddedText(objects, context),
    ),
  };
}
