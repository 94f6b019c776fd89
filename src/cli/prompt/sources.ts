import { costAt } from '../../model/search.js';
import { describeSources, type SourceDescription } from '../../sources/catalog.js';
import { dotEnvLine } from '../../workspace/dot-env.js';
import { aligned, hanging } from '../output.js';
import { sourceAt } from './answers.js';
import { choose, introduce, secret, tell, text, tick } from './ask.js';
import { nameOf, type TopicDraft } from './draft.js';
import { canBill, isKeyless, money } from './prices.js';
import { askAboutAnswers } from './samples.js';

const ADDRESS_QUESTIONS: Readonly<Record<string, string>> = {
  crawl: 'The page at which the crawl starts:',
  saved: 'The folder in which you will save the results:',
  opensearch: "The engine's OpenSearch template, or the address of its description:",
};

function needsOf({ type, key, needsUrl, kind }: SourceDescription, draft: TopicDraft): string {
  if (key?.required) return draft.workspace.env[key.variable] ? 'key is set' : 'needs a key';
  if (type === 'saved') return 'your files';
  return needsUrl || kind === 'crawl' ? 'needs a URL' : 'no key';
}

function priceOf(description: SourceDescription, draft: TopicDraft): string {
  if (!description.price) return 'free';
  if (!canBill(description, draft.workspace.env)) return 'free quota';
  const { plusTokens, ...price } = description.price;
  return `${money(price)} per 1,000${plusTokens ? ' + tokens' : ''}`;
}

const capOf = (cap: number | undefined): string => (cap ? `cap ${cap.toLocaleString('en')}` : '');

function factsOf(description: SourceDescription, draft: TopicDraft): string[] {
  const { type, cap, storageTerms, needsQuestions } = description;
  return [
    type,
    needsOf(description, draft),
    needsQuestions ? 'answers' : capOf(cap),
    priceOf(description, draft),
    storageTerms ? 'see terms' : '',
  ];
}

function detailsOf({ summary, budget, price, storageTerms }: SourceDescription): string {
  const most =
    price && budget
      ? ` A round stops at ${budget.toLocaleString('en')} requests, or ${money(costAt(price, budget))}.`
      : '';
  return hanging('', [`${summary}.${most}`, storageTerms].filter(Boolean).join('\n'));
}

async function addTicked(draft: TopicDraft, description: SourceDescription): Promise<void> {
  const { type, kind, needsUrl } = description;
  if (kind === 'engine' && !needsUrl) return draft.addSource({ type });
  const message = ADDRESS_QUESTIONS[type] ?? `The address of your ${type} server:`;
  const address = await text(message, '', (typed) => typed && draft.checkSource(sourceAt(draft, type, typed)));
  if (address) draft.addSource(sourceAt(draft, type, address));
  else tell(`  With no address, ${type} is left out.`);
}

/** Asks for the keys that the sources need and do not have; or, with `all`, for every key that they can use. */
export async function askKeys(draft: TopicDraft, { all = false } = {}): Promise<void> {
  const keys = new Map(draft.sources.map((source) => draft.describe(source)?.key).map((key) => [key?.variable, key]));
  for (const key of keys.values()) {
    const isSet = Boolean(key && draft.workspace.env[key.variable]);
    if (!key || (!all && (isSet || !key.required))) continue;
    const from = key.from ? `Keys come from ${key.from}\n` : '';
    introduce(
      `${from}Yours is saved in .env, which only you can read. ` +
        `Enter alone ${isSet ? 'keeps the one there' : 'leaves it for later'}.`,
    );
    const typed = await secret(`${key.variable}:`, (value) => dotEnvLine(key.variable, value));
    if (typed) draft.settings[key.variable] = typed;
  }
}

export async function askSources(draft: TopicDraft, { isNew = false } = {}): Promise<void> {
  // Lists have their own question.
  const offered = describeSources(draft.workspace.engines).filter(({ type }) => type !== 'list');
  const before = new Set(draft.sources.map(({ type }) => type));
  const isFresh = isNew && draft.text('query') !== undefined;
  const names = aligned(offered.map((each) => factsOf(each, draft)));
  introduce(
    'A cap is the most results that one query gives; topictrail splits a larger query. Prices are for 1,000 requests.',
  );
  const ticked = await tick(
    'Where should it search?',
    offered.map((each, place) => ({
      name: names[place] ?? '',
      short: each.type,
      value: each.type,
      description: detailsOf(each),
      checked: before.has(each.type) || (isFresh && isKeyless(each)),
    })),
  );
  draft.sources = draft.sources.filter((source) => ticked.includes(String(source.type)) || source.type === 'list');
  for (const each of offered.filter(({ type }) => ticked.includes(type) && !before.has(type))) {
    if (each.storageTerms) tell(hanging('  ', each.storageTerms));
    await addTicked(draft, each);
  }
  await askAboutAnswers(draft);
  await askKeys(draft);
}

export async function askToRename(draft: TopicDraft): Promise<void> {
  const from = await choose(
    'Which source?',
    draft.sources.map(nameOf).map((name) => ({ name, value: name })),
  );
  // A name that is refused leaves the draft as it was.
  await text('Its new name:', from, (to) => draft.renameSource(from, to));
}
