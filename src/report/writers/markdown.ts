import { plain, type Sentence } from '../../analysis/wording.js';
import { printable } from '../../system/printable.js';
import { isBrief, numbering, sectionsWith, type Block, type Grid, type Report } from '../model.js';

/** Text that no Markdown reader takes for markup, a link, a formula or the start of a block. */
const escaped = (sentence: Sentence): string =>
  printable(plain(sentence))
    .trim()
    .replace(/[&<>]/g, (character) => ({ '&': '&amp;', '<': '&lt;' })[character] ?? '&gt;')
    .replace(/[\\`*_[\]|~$#@]|^[-+=]|(?<=^\d+)[.)](?= |$)|:(?=\/\/)|(?<=\bwww)\./g, '\\$&');

function table({ head, rows, labels = 1 }: Grid): string {
  const row = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;
  const [top, ...body] = [head, ...rows].map((cells) => row(head.map((_, place) => escaped(cells[place] ?? ''))));
  return [top, row(head.map((_, place) => (place < labels ? '---' : '---:'))), ...body].join('\n');
}

/** With `figures`, the path from the report to the folder of its charts, it shows them too. */
export function writeMarkdown(report: Report, figures?: string): string {
  const number = numbering();
  const folder = figures
    ?.split('/')
    .map((name) => encodeURIComponent(name).replaceAll('(', '%28').replaceAll(')', '%29'));

  function written(block: Block): string[] {
    if (block.kind === 'paragraph') return [escaped(block.text)];
    if (block.kind === 'definitions') {
      const list = block.entries.map(([term, text]) => `- **${escaped(term)}:** ${escaped(text)}`).join('\n');
      return block.title ? [`### ${escaped(block.title)}`, list] : [list];
    }
    const title = escaped(block.title);
    const body =
      block.kind === 'grid' ? table(block) : `![${title}](${[...(folder ?? []), `${block.id}.svg`].join('/')})`;
    return [`**${number(block)}** ${title}`, body, ...(block.note ? [escaped(block.note)] : [])];
  }

  const { title, description, query, extent, findings } = report;
  // An author who pastes from it needs every definition and assumption.
  const isKept = (block: Block): boolean =>
    block.kind === 'figure' ? folder !== undefined : block.kind === 'definitions' || isBrief(block);
  const sections = sectionsWith(report, isKept);
  return `${[
    `# ${escaped(title)}`,
    ...[description, query && `Query: ${query}`, extent].flatMap((text) => (text ? escaped(text) : [])),
    findings.map((finding) => `- ${escaped(finding)}`).join('\n'),
    ...sections.flatMap(({ title: name, blocks }) => [`## ${escaped(name)}`, ...blocks.flatMap(written)]),
  ].join('\n\n')}\n`;
}
