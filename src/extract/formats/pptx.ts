// Our own reader. officeparser, which also reads OpenDocument and EPUB, takes over 120 MB and brings a second pdf.js.
// On Apache Tika's test files it gave text for 43 of 52 in those formats, and a first draft of these readers for 44.
import type { Zip } from '../containers/zip.js';
import type { Context, PartialExtraction } from '../context.js';
import { OPEN_XML } from '../office/dialects.js';
import { embeddedText, lines } from '../office/text.js';
import { markupText } from '../office/markup-text.js';
import { GRAPHICS, objectsOf, partText, related } from '../office/open-xml.js';

/** A layout's own shapes show on its slides, but its placeholders ("Click to edit") do not. */
const withoutPlaceholders = (xml: string): string =>
  xml
    .split(/(?=<p:sp[\s>])|(?<=<\/p:sp>)/)
    .filter((shape) => !/<p:ph[\s/>]/.test(shape))
    .join('');

export async function read(zip: Zip, context: Context): Promise<PartialExtraction> {
  const listed = related(zip, ['ppt/presentation.xml'], /\/slide$/);
  const slides = [...new Set([...zip.names(/^ppt\/slides\/[^/]+\.xml$/i), ...listed])];
  const notes = zip.names(/^ppt\/(?:notesSlides|comments)\/[^/]+\.xml$/i);
  const layouts = related(zip, slides, /\/slideLayout$/);
  const templates = [...layouts, ...related(zip, layouts, /\/slideMaster$/)].filter((name) => zip.has(name));
  return {
    text: lines(
      [...slides, ...notes, ...zip.names(GRAPHICS)].map((name) => partText(zip, name)),
      templates.map((name) => markupText(withoutPlaceholders(zip.text(name)), OPEN_XML)),
      await embeddedText(objectsOf(zip, slides), context),
    ),
  };
}
