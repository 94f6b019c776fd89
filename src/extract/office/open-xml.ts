import { posix } from 'node:path';
import type { Zip } from '../containers/zip.js';
import { walkXml } from '../xml-walk.js';
import { OPEN_XML } from './dialects.js';
import { markupText } from './markup-text.js';

export const partText = (zip: Zip, name: string): string => markupText(zip.text(name), OPEN_XML);

/** The parts that some parts refer to in one way, such as `slideLayout`. */
export function related(zip: Zip, sources: readonly string[], kind: RegExp): string[] {
  const targets = new Set<string>();
  for (const source of sources) {
    const folder = posix.dirname(source);
    const list = `${folder}/_rels/${posix.basename(source)}.rels`;
    if (!zip.has(list)) continue;
    walkXml(zip.text(list), {
      open(_, attribute) {
        if (!kind.test(attribute('type') ?? '') || attribute('targetmode') === 'External') return;
        targets.add(posix.resolve('/', folder, attribute('target') ?? '').slice(1));
      },
    });
  }
  return [...targets];
}

/**
 * The embedded documents that some parts show. A chart's workbook is not one: the chart's own part has what is shown.
 */
export const objectsOf = (zip: Zip, sources: readonly string[]): Buffer[] =>
  related(zip, sources, /\/(?:oleObject|package)$/)
    .filter((name) => zip.has(name))
    .map((name) => zip.read(name));

/** Charts, their labels and SmartArt, in any of the three programs. */
export const GRAPHICS = /^\w+\/(?:charts\/chart(?:Ex)?|diagrams\/data|drawings\/drawing)\d*\.xml$/i;
