import { GAP, TextBuilder, type Gap } from '../html/text-builder.js';
import { walkXml, type Attributes } from '../xml-walk.js';

/** How an element bears on the text. */
export interface Rule {
  /** What it puts between the text before, within and after it. */
  readonly gap?: Gap | ((attribute: Attributes) => Gap);
  /**
   * `text`: its characters are shown. `aside`: shown, but out of the flow, as a note is. `hidden`: nothing in it is.
   */
  readonly content?: 'text' | 'aside' | 'hidden';
  /** A character that it stands for. */
  readonly character?: string;
  /** An attribute that is shown, such as a picture's description. */
  readonly label?: string;
}

export type Dialect = ReadonlyMap<string, Rule>;

/** The text of an XML part of an office file. Asides follow the rest, so that they split no word or phrase. */
export function markupText(xml: string, dialect: Dialect): string {
  const flow = new TextBuilder();
  const asides = new TextBuilder();
  const depth = { text: 0, aside: 0, hidden: 0 };
  const current = (): TextBuilder => (depth.aside > 0 ? asides : flow);
  walkXml(xml, {
    open(name, attribute) {
      const rule = dialect.get(name);
      if (!rule) return;
      if (rule.content === 'aside' && depth.aside === 0 && rule.gap) flow.gap(GAP.maybe);
      if (rule.content) depth[rule.content]++;
      if (depth.hidden > 0) return;
      current().gap(typeof rule.gap === 'function' ? rule.gap(attribute) : (rule.gap ?? GAP.none));
      if (rule.character) current().add(rule.character, 0, 1);
      if (rule.label) asides.addApart(attribute(rule.label));
    },
    close(name) {
      const rule = dialect.get(name);
      if (rule?.content === 'aside') asides.gap(GAP.line);
      if (typeof rule?.gap === 'number' && depth.hidden === 0) current().gap(rule.gap);
      if (rule?.content && depth[rule.content] > 0) depth[rule.content]--;
    },
    text(start, end, isCdata) {
      if (depth.text > 0 && depth.hidden === 0) current().add(xml, start, end, true, !isCdata);
    },
  });
  return [flow.toString(), asides.toString()].filter(Boolean).join('\n');
}
