import { InputError, errorMessage } from '../../system/errors.js';
import { checkTimeZone, parseSchedule } from '../../workspace/schedule.js';
import { CONTACT } from '../../schedule/variables.js';
import { checkedAddresses, checkedContact, checkedQuery, checkedUrl, sourceAt, urlsInFile } from './answers.js';
import { nameOf, type TopicDraft, type WrittenSource } from './draft.js';
import { applySampleFlags, needsQuestions, type SampleFlags } from './samples.js';

/** The answers that were given on the command line. */
export type TopicFlags = SampleFlags & {
  readonly query?: string | false;
  readonly source?: readonly string[];
  readonly addSource?: readonly string[];
  readonly removeSource?: readonly string[];
  readonly renameSource?: readonly string[];
  readonly url?: readonly string[];
  readonly urlsFrom?: readonly string[];
  readonly allowPrivate?: boolean;
  readonly schedule?: string;
  readonly timeZone?: string;
  readonly contact?: string;
  readonly email?: readonly string[];
  readonly webhook?: boolean;
  readonly description?: string;
  readonly trial?: boolean;
  readonly install?: boolean;
  readonly run?: boolean;
  readonly yes?: boolean;
  readonly force?: boolean;
};

/** The two sides of `a=b`. */
function sidesOf(text: string): [string, string | undefined] {
  const at = text.indexOf('=');
  return at < 0 ? [text.trim(), undefined] : [text.slice(0, at).trim(), text.slice(at + 1).trim()];
}

function sourceFrom(draft: TopicDraft, flag: string): WrittenSource {
  const [typed, address] = sidesOf(flag);
  const type = typed.toLowerCase();
  const source = sourceAt(draft, type, address);
  // Its model and questions come from other flags, or are asked for.
  if (needsQuestions(draft, source)) return source;
  try {
    draft.checkSource(source);
  } catch (error) {
    const lacksAddress = address === undefined && draft.describe({ type });
    throw new InputError(
      `--source ${type}: ${errorMessage(error)}`,
      lacksAddress ? `Write --source ${type}=URL.` : undefined,
    );
  }
  return source;
}

/**
 * Replaces the engines with those that `--source` names. An engine that stays keeps its name and settings. A list or a
 * crawl is replaced only if `--source` names its type.
 */
function replaceSources(draft: TopicDraft, wanted: WrittenSource[]): void {
  const types = new Set(wanted.map(({ type }) => type));
  const isReplaced = (source: WrittenSource): boolean =>
    types.has(source.type) || (draft.describe(source)?.kind ?? 'engine') === 'engine';
  const [unpaired, updates] = [new Set(draft.sources.filter(isReplaced)), new Map<WrittenSource, WrittenSource>()];
  // Each wanted source is paired with an old one: first by type and address, and then by type alone.
  const pairWithOld = (source: WrittenSource, fits: (old: WrittenSource) => boolean): boolean => {
    const old = [...unpaired].find((each) => each.type === source.type && fits(each));
    if (old) updates.set(old, source);
    return old !== undefined && unpaired.delete(old);
  };
  const added = wanted
    .filter((source) => !pairWithOld(source, ({ url }) => url === source.url))
    .filter((source) => !pairWithOld(source, () => true));
  draft.sources = draft.sources.flatMap((old) => {
    if (updates.has(old)) return [{ ...old, ...updates.get(old) }];
    return isReplaced(old) ? [] : [old];
  });
  for (const source of added) draft.addSource(source);
}

function applySources(
  draft: TopicDraft,
  { source, addSource = [], removeSource = [], renameSource = [] }: TopicFlags,
): void {
  for (const [from, to] of renameSource.map(sidesOf)) {
    if (to === undefined)
      throw new InputError(`--rename-source ${from} has no new name.`, 'Write --rename-source OLD=NEW.');
    draft.renameSource(from, to);
  }
  for (const name of removeSource) {
    draft.sourceNamed(name);
    draft.sources = draft.sources.filter((each) => nameOf(each) !== name);
  }
  if (source)
    replaceSources(
      draft,
      [...new Set(source)].filter((flag) => flag !== 'none').map((flag) => sourceFrom(draft, flag)),
    );
  for (const added of addSource.map((flag) => sourceFrom(draft, flag))) {
    const isThere = draft.sources.some(({ type, url, urls }) => type === added.type && url === added.url && !urls);
    if (!isThere) draft.addSource(added);
  }
}

/** Puts each given answer into the draft, or throws an `InputError`. */
export async function applyFlags(draft: TopicDraft, flags: TopicFlags): Promise<void> {
  const { description, query, url = [], urlsFrom = [], schedule, timeZone, contact, email, webhook } = flags;
  if (description !== undefined) draft.written.description = description || undefined;
  if (query === '') throw new InputError('--query is empty.', 'To count every readable document, write --no-query.');
  if (query !== undefined) draft.written.query = query === false ? undefined : checkedQuery(query);
  applySources(draft, flags);
  applySampleFlags(draft, flags);

  const listed = [...url.map(checkedUrl), ...(await Promise.all(urlsFrom.map(urlsInFile))).flat()];
  if (listed.length > 0) draft.watched = [...draft.watched, ...listed];
  if (flags.allowPrivate) draft.setWithin('fetch', { allowPrivate: true });

  if (schedule !== undefined && schedule !== 'none') parseSchedule(schedule);
  if (schedule !== undefined) draft.setSchedule(schedule === 'none' ? undefined : schedule);
  if (timeZone !== undefined) {
    checkTimeZone(timeZone);
    draft.written.timeZone = timeZone;
  }

  if (contact !== undefined) draft.settings[CONTACT] = checkedContact(contact);
  if (email) {
    const addresses = checkedAddresses(email.filter((each) => each !== 'none').join(' '));
    draft.setWithin('alerts', { email: addresses.length > 0 ? addresses : undefined });
  }
  if (webhook !== undefined)
    draft.setWithin('alerts', { webhook: webhook ? draft.within('alerts').webhook || true : undefined });
}
