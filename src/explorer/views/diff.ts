import { html } from 'hono/html';
import { counted } from '../../system/printable.js';
import type { Html } from '../../report/writers/markup.js';
import type { Episode } from '../../workspace/url-story.js';
import { diffPath, urlPath } from '../paths.js';
import { wordDiff, type Stretch } from '../word-diff.js';
import { choice, framed, notice } from './frame.js';
import { titleOf, wasRead, type UrlDetails } from './url.js';

/** Characters shown at each end of a long stretch, of one that is the same and of one that is not. */
const ENDS = { same: 220, removed: 20_000, added: 20_000 };
const MOST_STRETCHES = 6000;

function shown({ kind, text }: Stretch): Html {
  const marked = (part: string): Html =>
    kind === 'same' ? html`${part}` : kind === 'added' ? html`<ins>${part}</ins>` : html`<del>${part}</del>`;
  const end = ENDS[kind];
  if (text.length < 3 * end) return marked(text);
  const [head, tail] = [text.slice(0, end).replace(/\s+\S{0,30}$/, ''), text.slice(-end).replace(/^\S{0,30}\s+/, '')];
  const left = counted(text.length - head.length - tail.length, `${kind === 'same' ? 'unchanged' : kind} character`);
  return html`${marked(head)}<span class="skipped">⋯ ${left} ⋯</span>${marked(tail)}`;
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
  const { facts } = indexed.study;
  const { stretches, coarse } = wordDiff(facts.text(before), facts.text(after));
  const notes = [
    stretches.every(({ kind }) => kind === 'same') && 'Only the spacing differs.',
    coarse && 'The texts differ so much that parts are shown as replaced whole.',
    stretches.length > MOST_STRETCHES && 'Only the first changes are shown.',
  ].filter(Boolean);
  // prettier-ignore
  const text = html`<div class="diff" dir="auto">${stretches.slice(0, MOST_STRETCHES).map(shown)}</div>`;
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
      <h1 class="modest"><bdi>${titleOf(details)}</bdi></h1>
      <p class="address"><a href="${urlPath(indexed.name, id)}">${url}</a></p>
      <form action="${diffPath(indexed.name, id)}">
        ${choice('From', 'from', rounds, from.round.label)}${choice('To', 'to', rounds, to.round.label)}
        <button>Compare</button>
      </form>
      ${comparison(details, from, to)}
    </main>`,
  );
}
