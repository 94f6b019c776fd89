import { existsSync } from 'node:fs';
import { bareHost, isPrivateHost } from '../../http/private-address.js';
import { InputError } from '../../system/errors.js';
import { counted } from '../../system/printable.js';
import { identifyTyped } from '../../model/url.js';
import { checkTimeZone, describeSchedule, parseSchedule } from '../../workspace/schedule.js';
import { requireSameQuery } from '../../workspace/topic.js';
import { CONTACT } from '../../schedule/variables.js';
import { hanging, withAdvice } from '../output.js';
import { checkedContact, checkedUrl, draggedPath, queryInWords, urlsInFile } from './answers.js';
import { choose, confirm, introduce, live, tell, text, tick } from './ask.js';
import { stringsIn, type TopicDraft } from './draft.js';

export async function askQuery(draft: TopicDraft): Promise<void> {
  const collected = draft.rounds.at(-1)?.topic;
  if (collected)
    introduce(
      `The rounds so far were collected for: ${collected.query ?? '(no query)'}\nOnly its spelling can change.`,
    );
  const query = await live({
    message: 'Query:',
    initial: draft.text('query'),
    hint:
      'As in a search engine: "open access" OR preprints -medicine\n' +
      'Leave it empty to follow whole sites or a list of pages, whatever they say.',
    readBack(typed) {
      const words = queryInWords(typed);
      requireSameQuery(
        { name: draft.name, query: typed || undefined, match: draft.text('match') ?? 'words' },
        draft.rounds,
      );
      return words;
    },
  });
  draft.written.query = query || undefined;
}

async function typedUrls(): Promise<string[]> {
  const urls: string[] = [];
  const read = (line: string): string[] => line.split(/\s+/).filter(Boolean).map(checkedUrl);
  for (;;) {
    const line = await text(urls.length > 0 ? 'Another (or Enter to go on):' : 'Address:', '', read);
    if (!line) return urls;
    urls.push(...read(line));
  }
}

async function urlsFromFile(): Promise<string[]> {
  for (let typed = ''; ;) {
    typed = await text('The file (drag it here, or Enter to go back):', typed);
    if (!typed) return [];
    try {
      return await urlsInFile(existsSync(typed) ? typed : draggedPath(typed));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      tell(hanging('  ', withAdvice(error)));
    }
  }
}

async function keptUrls(urls: string[]): Promise<string[]> {
  const dropped = new Set(
    await tick(
      'Stop watching:',
      urls.map((url) => ({ name: url, short: url, value: url })),
    ),
  );
  return urls.filter((url) => !dropped.has(url));
}

export async function askWatched(draft: TopicDraft): Promise<void> {
  const counts = draft.text('query') ? ' They count towards the topic while they match the query.' : '';
  introduce(`You can also name pages to visit in every round, whether or not an engine finds them.${counts}`);
  for (;;) {
    const { watched } = draft;
    const way = await choose(
      watched.length > 0 ? `${counted(watched.length, 'page')} to watch. Any more?` : 'Any pages to watch?',
      [
        { name: 'No', value: 'no' },
        { name: 'Type their addresses', value: 'type' },
        { name: 'Read them from a text file or a spreadsheet', value: 'file' },
        ...(watched.length > 0 ? [{ name: 'Take some away', value: 'drop' }] : []),
      ],
    );
    if (way === 'no') return;
    if (way === 'drop') draft.watched = await keptUrls(watched);
    else draft.watched = [...watched, ...(await (way === 'type' ? typedUrls() : urlsFromFile()))];
  }
}

/** Without this, pages on an intranet would be `unknown` in every round. */
export async function askAboutPrivatePages(draft: TopicDraft): Promise<void> {
  // An engine on a private network mostly indexes pages there, but searxng only relays the Web's.
  const urls = draft.sources
    .flatMap(({ type, url, urls: listed }) => [...stringsIn(listed), ...(type === 'searxng' ? [] : stringsIn([url]))])
    .flatMap((url) => identifyTyped(url) ?? []);
  const inside = urls.map((url) => bareHost(new URL(url))).find(isPrivateHost);
  if (!inside || draft.within('fetch').allowPrivate) return;
  introduce(
    `${inside} is on a private network, where pages are read only if you allow it. ` +
      'Any site can then send topictrail to such an address.',
  );
  if (await confirm('Allow private addresses?', false)) draft.setWithin('fetch', { allowPrivate: true });
}

const PERIODS = ['yearly', 'monthly', 'weekly', 'daily'];

/** The choice that is offered first. */
function scheduleChoice(schedule: string | undefined, isNew: boolean): string {
  if (schedule === undefined) return isNew ? 'yearly' : 'none';
  return PERIODS.includes(schedule) ? schedule : 'other';
}

const scheduleInWords = (typed: string): string => `A round ${describeSchedule(parseSchedule(typed))}.`;

export async function askSchedule(draft: TopicDraft, { isNew = false } = {}): Promise<void> {
  const before = draft.text('schedule');
  tell('');
  let schedule = await choose(
    'How often should it collect a round?',
    [
      ...PERIODS.map((name) => ({ name, value: name })),
      { name: 'at another interval, or at set times', value: 'other' },
      { name: 'only when I say so', value: 'none' },
    ],
    scheduleChoice(before, isNew),
  );
  if (schedule === 'other') {
    const hint = 'Such as "6 months", "2 weeks" or "12h"; or a cron expression, such as "30 2 * * MON".';
    schedule = await live({
      message: 'Schedule:',
      initial: PERIODS.includes(before ?? '') ? '' : before,
      hint,
      readBack: scheduleInWords,
    });
  }
  draft.setSchedule(schedule === 'none' ? undefined : schedule);
  if (schedule === 'none' || (isNew && parseSchedule(schedule).kind !== 'cron')) return;
  draft.written.timeZone = await text('Time zone:', draft.text('timeZone') ?? 'UTC', checkTimeZone);
}

export async function askContact(draft: TopicDraft): Promise<void> {
  introduce(
    'Each site that topictrail visits is given an address at which to reach you. ' +
      'That makes it less likely to block you.',
  );
  const typed = await text(
    'Your e-mail or web address (or Enter for none):',
    draft.workspace.env[CONTACT],
    (answer) => answer && checkedContact(answer),
  );
  if (typed !== (draft.workspace.env[CONTACT] ?? '')) draft.settings[CONTACT] = typed;
}
