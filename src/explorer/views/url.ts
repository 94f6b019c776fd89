import { html } from 'hono/html';
import { STATUSES } from '../../analysis/classify/statuses.js';
import { isoDay } from '../../system/clock.js';
import { SURVIVOR_NOTE, hasEvidence, type Attempt } from '../../model/facts.js';
import { meaningOf } from '../../model/outcome.js';
import { readableUrl } from '../../model/url.js';
import { displayable } from '../../system/printable.js';
import type { Html } from '../../report/writers/markup.js';
import { moveInWords, resultOf, type Episode, type UrlStory } from '../../workspace/url-story.js';
import { copyPath, diffPath, urlPath } from '../paths.js';
import type { IndexedStudy } from '../study-cache.js';
import { LONGEST_TITLE, address, framed, tag } from './frame.js';

/** One URL of a study. */
export interface UrlDetails extends UrlStory {
  readonly indexed: IndexedStudy;
  readonly id: number;
}

export const wasRead = ({ observation }: Episode): boolean => observation.text !== undefined;

/** The attempt whose reply gave the round's verdict, if that reply was kept. */
export const keptIn = ({ attempts }: Episode): Attempt | undefined =>
  attempts.find(({ decisive, record }) => decisive && record);

export const titleOf = ({ episodes, url }: UrlStory): string =>
  displayable(
    episodes.findLast(({ document }) => document?.title)?.document?.title?.slice(0, LONGEST_TITLE) ?? readableUrl(url),
  );

/** With more sources than this, they share one column, grouped by status. */
const MOST_SOURCE_COLUMNS = 4;

const joined = (...parts: unknown[]): string =>
  displayable([...new Set(parts)].filter((part) => typeof part === 'string' && part).join(', '));

function changeLink({ indexed, id, episodes }: UrlDetails, episode: Episode, label: string): Html | undefined {
  const earlier = episodes.slice(0, episodes.indexOf(episode)).findLast(wasRead);
  const href = diffPath(indexed.name, id, earlier?.round.label, episode.round.label);
  return episode.changed ? html`<a href="${href}">${label}</a>` : undefined;
}

function groupedStatuses({ statuses }: Episode): Html {
  const groups = STATUSES.flatMap((status) => {
    const names = Object.keys(statuses).filter((name) => statuses[name] === status);
    return names.length > 0 ? html`<div>${tag(status, `${status}:`)} ${names.join(', ')}</div>` : [];
  });
  return html`<div class="statuses">${groups}</div>`;
}

/** For a page that no longer matches, or could not be read: what it last was. */
function lastGoodCopy({ indexed, id, episodes }: UrlDetails): Html | undefined {
  const good = episodes.findLast((episode) => episode.observation.outcome === 'match' && wasRead(episode));
  if (!good || episodes.at(-1)?.observation.outcome === 'match') return undefined;
  const { label } = good.round;
  return html`<p class="row notice">
    <a href="${copyPath(indexed.name, id, 'text', label)}"><b>Last good copy</b>, from ${label}</a>
    ${keptIn(good) && html`<a href="${copyPath(indexed.name, id, 'original', label)}">Download it</a>`}
  </p>`;
}

function timeline(details: UrlDetails): Html {
  const { episodes, indexed } = details;
  const sources = indexed.study.sources
    .map(({ name }) => name)
    .filter((name) => episodes.some(({ statuses }) => Object.hasOwn(statuses, name)));
  const isGrouped = sources.length > MOST_SOURCE_COLUMNS;
  const hasTexts = episodes.some(wasRead);
  const rows = episodes.map((episode) => {
    const { round, observation, fate, statuses } = episode;
    const text =
      wasRead(episode) &&
      (changeLink(details, episode, 'changed') ?? (episode === episodes.find(wasRead) ? 'first read' : 'same'));
    const cells = [
      html`<a href="#round-${round.id}">${round.label}</a>`,
      tag(observation.outcome),
      fate && tag(fate),
      ...(isGrouped
        ? [groupedStatuses(episode)]
        : sources.map((name) => Object.hasOwn(statuses, name) && tag(statuses[name] ?? 'unknown'))),
      ...(hasTexts ? [text] : []),
    ];
    return html`<tr>
      ${cells.map((cell) => html`<td>${cell}</td>`)}
    </tr>`;
  });
  const head = [
    'Round',
    'Outcome',
    'Fate',
    ...(isGrouped ? ['Status at each source'] : sources),
    ...(hasTexts ? ['Text'] : []),
  ];
  return html`<div class="scroll timeline ${isGrouped ? 'many-sources' : ''}" tabindex="0">
    <table>
      <thead>
        <tr>
          ${head.map((name) => html`<th scope="col">${name}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${rows}
      </tbody>
    </table>
  </div>`;
}

function attemptFacts(attempt: Attempt): [string, string][] {
  const { at, hops, finalUrl, record } = attempt;
  const time = `${new Date(at).toISOString().slice(0, 19).replace('T', ' ')} UTC`;
  return [
    ['Attempt', `${time}: ${resultOf(attempt)}`],
    ['Redirected', hops.length > 0 ? `by ${hops.map((hop) => hop.status).join(', ')} to ${readableUrl(finalUrl)}` : ''],
    ['Record', record ? `warc/${record.file} at byte ${record.offset}` : ''],
  ];
}

const outsideLink = (href: string | undefined, text: string): Html | undefined =>
  href === undefined ? undefined : html`<a href="${href}" rel="noreferrer noopener" target="_blank">${text} ↗</a>`;

function evidence(details: UrlDetails, episode: Episode): Html {
  const { indexed, id } = details;
  const { round, observation, document, passages, attempts } = episode;
  const { outcome, reason } = observation;
  const facts: [string, string | undefined][] = [
    [
      'Reason',
      reason &&
        [reason, reason === 'judgement' ? 'You corrected this verdict.' : meaningOf(reason)].filter(Boolean).join(': '),
    ],
    ...episode.samples.map((note): [string, string] => ['Sample', note]),
    ...episode.absences.map(({ lines }): [string, string] => ['Absent', lines.join(' ')]),
    ['Title', document?.title?.slice(0, LONGEST_TITLE)],
    ...Object.values(passages).map((passage): [string, string] => ['Passage', passage]),
    ['Matched', episode.matchedIn === 'template' ? "Only with the site's template, such as its menu." : undefined],
    ['Read as', document && joined(`${document.type} by the ${document.reader} reader`, document.charset)],
    ...attempts.flatMap(attemptFacts),
    ['Evidence', hasEvidence(round) ? undefined : 'None: this round was imported from a table.'],
    ['Survivor', observation.survivor && SURVIVOR_NOTE],
    ['Copy', episode.copy && !episode.copy.address ? 'None was found in a web archive.' : undefined],
  ];
  const download = document ? 'Download the document' : 'Download the reply that came in its place';
  const links = [
    changeLink(details, episode, 'What changed'),
    wasRead(episode) && html`<a href="${copyPath(indexed.name, id, 'text', round.label)}">Read the text</a>`,
    keptIn(episode) && html`<a href="${copyPath(indexed.name, id, 'original', round.label)}">${download}</a>`,
    outsideLink(keptIn(episode)?.capture, 'See the capture'),
  ].filter(Boolean);
  const day = isoDay(round.date);
  return html`<section class="episode" id="round-${round.id}">
    <h3>${round.label} ${tag(outcome)} ${round.label !== day && html`<span class="aside">${day}</span>`}</h3>
    <dl>
      ${facts.map(
        ([term, text]) =>
          text &&
          html`<dt>${term}</dt>
            <dd dir="auto">${displayable(text)}</dd>`,
      )}
    </dl>
    ${links.length > 0 && html`<p class="row">${links}</p>`}
  </section>`;
}

export function urlPage(details: UrlDetails): Promise<string> {
  const { indexed, id, url, aliases, episodes } = details;
  const { name, study } = indexed;
  const others = aliases.map(
    (alias) =>
      html`<p class="address">
        The same page as <a href="${urlPath(name, study.facts.idOf(alias) ?? id)}">${address(alias)}</a>
      </p>`,
  );
  const linkTo = (other: string): Html => {
    const known = study.facts.idOf(other);
    return known === undefined ? address(other) : html`<a href="${urlPath(name, known)}">${address(other)}</a>`;
  };
  const moves = episodes.flatMap(({ round, move, movedFrom }) => [
    move && html`<p class="address">Moved by ${round.label} to ${linkTo(move.movedTo)} (${moveInWords(move)})</p>`,
    ...movedFrom.map((from) => html`<p class="address">Moved here by ${round.label} from ${linkTo(from)}</p>`),
  ]);
  return framed(
    { title: titleOf(details), topic: name },
    html`<main>
      <h1 class="modest" dir="auto">${titleOf(details)}</h1>
      ${titleOf(details) !== readableUrl(url) && html`<p class="address">${address(url)}</p>`} ${lastGoodCopy(details)}
      ${others} ${moves}
      <p class="row">
        ${episodes.filter(wasRead).length > 1 && html`<a href="${diffPath(name, id)}">Compare two rounds</a>`}
        ${outsideLink(url, 'Open the live page')}
        ${outsideLink(episodes.find(({ copy }) => copy)?.copy?.address, 'Read it in a web archive')}
      </p>
      ${timeline(details)}
      ${aliases.length > 0 && html`<p class="note">Outcomes are this URL's own. Fates and statuses are those of the whole page.</p>`}
      <h2>The evidence</h2>
      ${episodes.toReversed().map((episode) => evidence(details, episode))}
    </main>`,
  );
}
