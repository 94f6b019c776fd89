import { html } from 'hono/html';
import { counted, withoutDirectionMarks } from '../../system/printable.js';
import type { Html } from '../../report/writers/markup.js';
import type { Episode } from '../../workspace/url-story.js';
import { diffPath, urlPath } from '../paths.js';
import { wordDiff, type Stretch } from '../word-diff.js';
import { address, choice, framed, notice } from './frame.js';
import { titleOf, wasRead, type UrlDetails } from './url.js';

/** Characters shown at each end of a long stretch, of one that is the same and of one that is not. */
const ENDS = { same: 220, removed: 20_000, added: 20_000 };
const MOST_STRETCHES = 6000;

/** The first letter of a paragraph sets its direction. */
const STARTS_RIGHT_TO_LEFT = /^\P{L}*[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;

/** A paragraph of the diff, or the words that stand for a part that is left out. */
type Paragraph = Stretch[] | string;

/** Cuts the stretches at line ends, and leaves out the middle of each long one. */
function paragraphsOf(stretches: readonly Stretch[]): Paragraph[] {
  let current: Stretch[] = [];
  const paragraphs: Paragraph[] = [current];
  function add(kind: Stretch['kind'], text: string): void {
    text.split('\n').forEach((line, place) => {
      if (place > 0) paragraphs.push((current = []));
      if (line) current.push({ kind, text: line });
    });
  }

  for (const { kind, text } of stretches) {
    const end = ENDS[kind];
    if (text.length < 3 * end) {
      add(kind, text);
      continue;
    }
    const head = text.slice(0, end).replace(/\s+\S{0,30}$/, '');
    const tail = text.slice(-end).replace(/^\S{0,30}\s+/, '');
    add(kind, head);
    paragraphs.push(
      counted(text.length - head.length - tail.length, `${kind === 'same' ? 'unchanged' : kind} character`),
    );
    add(kind, `\n${tail}`);
  }
  return paragraphs.filter(({ length }) => length > 0);
}

function marked({ kind, text }: Stretch): Html {
  if (kind === 'same') return html`${text}`;
  return kind === 'added' ? html`<ins>${text}</ins>` : html`<del>${text}</del>`;
}

function shown(paragraph: Paragraph): Html | Html[] {
  if (typeof paragraph === 'string') return html`<p class="skipped">⋯ ${paragraph} ⋯</p>`;
  const textWithout = (kind: Stretch['kind']): string =>
    paragraph.map((stretch) => (stretch.kind === kind ? '' : stretch.text)).join('');
  const removed = textWithout('added');
  const added = textWithout('removed');
  // Old and new text that run in opposite directions cannot be read on one line.
  const isSplit = removed && added && STARTS_RIGHT_TO_LEFT.test(removed) !== STARTS_RIGHT_TO_LEFT.test(added);
  const lines: Stretch[][] = isSplit
    ? [[{ kind: 'removed', text: removed }], [{ kind: 'added', text: added }]]
    : [paragraph];
  return lines.map((line) => html`<p dir="auto">${line.map(marked)}</p>`);
}

function comparison({ indexed }: UrlDetails, from: Episode, to: Episode): Html {
  const [before, after] = [from.observation.text, to.observation.text];
  if (before === undefined || after === undefined) {
    const { round, observation } = before === undefined ? from : to;
    return notice(
      `No text was read in ${round.label}: the outcome was ${observation.outcome}.`,
      'Choose another round.',
    );
  }
  if (before === after) return html`<p class="notice">The text is the same in both rounds.</p>`;
  const textOf = (id: number): string => withoutDirectionMarks(indexed.study.facts.text(id));
  const { stretches, coarse } = wordDiff(textOf(before), textOf(after));
  const notes = [
    stretches.every(({ kind }) => kind === 'same') && 'Only the spacing differs.',
    coarse && 'The texts differ so much that parts are shown as replaced whole.',
    stretches.length > MOST_STRETCHES && 'Only the first changes are shown.',
  ].filter(Boolean);
  const text = html`<div class="diff">${paragraphsOf(stretches.slice(0, MOST_STRETCHES)).flatMap(shown)}</div>`;
  return html`<p class="row"><del>only in ${from.round.label}</del><ins>only in ${to.round.label}</ins></p>
    ${notes.length > 0 && html`<p class="note">${notes.join(' ')}</p>`}${text}`;
}

export function diffPage(details: UrlDetails, from: Episode, to: Episode): Promise<string> {
  const { indexed, id, url, episodes } = details;
  const rounds = episodes.filter(wasRead).map(({ round }) => round.label);
  return framed(
    { title: `Changes to ${titleOf(details)}`, topic: indexed.name },
    html`<main>
      <p class="kicker">What changed</p>
      <h1 class="modest" dir="auto">${titleOf(details)}</h1>
      <p class="address"><a href="${urlPath(indexed.name, id)}">${address(url)}</a></p>
      <form action="${diffPath(indexed.name, id)}" autocomplete="off">
        ${choice('From', 'from', rounds, from.round.label)}${choice('To', 'to', rounds, to.round.label)}
        <button>Compare</button>
      </form>
      ${comparison(details, from, to)}
    </main>`,
  );
}
