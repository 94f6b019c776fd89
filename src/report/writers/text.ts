import { plain, type Sentence } from '../../analysis/wording.js';
import { printable } from '../../system/printable.js';
import { isBrief, numbering, sectionsWith, type Block, type Grid, type Report } from '../model.js';

const GAP = '  ';

const line = (sentence: Sentence): string => printable(plain(sentence));

/** In a terminal's columns: East Asian characters take two, and combining marks none. */
const widthOf = (text: string): number =>
  text.replace(/\p{M}/gu, '').replace(/[\u1100-\u115f\u2e80-\ud7a3\uf900-\ufaff\uff00-\uff60]/g, '..').length;

const padding = (text: string, width: number): string => ' '.repeat(Math.max(0, width - widthOf(text)));

/** Wraps a sentence, with `lead` before its first line and as much space before the others. */
function wrapped(sentence: Sentence, width: number, lead = ''): string {
  const lines: string[] = [];
  for (const word of line(sentence).split(' ')) {
    const last = lines.at(-1);
    if (last !== undefined && widthOf(`${lead}${last} ${word}`) <= width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lead + lines.join(`\n${padding('', widthOf(lead))}`);
}

function table({ head, rows, labels = 1 }: Grid): string {
  const cells = [head, ...rows].map((row) => head.map((_, place) => line(row[place] ?? '')));
  const widths = head.map((_, place) => Math.max(...cells.map((row) => widthOf(row[place] ?? ''))));
  const [top = '', ...body] = cells.map((row) =>
    row
      .map((cell, place) => {
        const space = padding(cell, widths[place] ?? 0);
        return place < labels ? cell + space : space + cell;
      })
      .join(GAP),
  );
  return [top, '─'.repeat(widthOf(top)), ...body].map((row) => row.trimEnd()).join('\n');
}

/** The report for a terminal `width` columns wide. Tables keep their own width. */
export function writeText(report: Report, width = 100): string {
  const number = numbering();
  const heading = (text: string, rule: string): string => `${line(text)}\n${rule.repeat(widthOf(line(text)))}`;

  function written(block: Block): string[] {
    if (block.kind === 'paragraph') return [wrapped(block.text, width)];
    if (block.kind === 'definitions') {
      const most = Math.max(...block.entries.map(([term]) => widthOf(term)));
      return [block.entries.map(([term, text]) => wrapped(text, width, term + padding(term, most) + GAP)).join('\n')];
    }
    if (block.kind === 'figure') return [];
    return [
      wrapped(`${number(block)} ${block.title}`, width),
      table(block),
      ...(block.note ? [wrapped(block.note, width)] : []),
    ];
  }

  const { title, description, query, extent, findings } = report;
  const about = [description, query && `Query: ${query}`, extent].flatMap((text) => (text ? wrapped(text, width) : []));
  return `${[
    [heading(title, '='), ...about].join('\n'),
    findings.map((finding) => wrapped(finding, width, '• ')).join('\n'),
    ...sectionsWith(report, isBrief).flatMap(({ title: name, blocks }) => [
      `\n${heading(name, '-')}`,
      ...blocks.flatMap(written),
    ]),
  ].join('\n\n')}\n`;
}
