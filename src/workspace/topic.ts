import { InputError } from '../system/errors.js';
import type { Round } from '../model/facts.js';
import { fetchSettingsOf, type VisitSettings } from '../model/visit.js';
import { signatureOf } from '../query/normal-form.js';
import { parseQuery } from '../query/parse.js';
import { urlWithoutKeys } from '../system/secrets.js';
import type { TopicDefinition } from './schema.js';

export interface Topic extends TopicDefinition {
  readonly name: string;
}

export function visitSettingsOf({ query, match, fetch, ocr, render }: TopicDefinition): VisitSettings {
  return { query, match, ocr, render, fetch: fetchSettingsOf(fetch) };
}

const LONG_LIST = 1000;

/**
 * The topic as a round stores it, with no key. A long list of URLs gives way to its length: retrievals hold them all.
 */
export function asRecorded({ query, match, sources, schedule, fetch, ocr, render }: TopicDefinition): Round['topic'] {
  const keyless = sources.map(
    (source) => ({ ...source, url: source.url && urlWithoutKeys(source.url) }) as typeof source,
  );
  const shortened = keyless.map(({ urls, ...source }) =>
    Array.isArray(urls) && urls.length > LONG_LIST ? { ...source, urlCount: urls.length } : { ...source, urls },
  );
  return { query, match, sources: shortened, schedule, fetch, ocr, render };
}

type Test = Pick<Round['topic'], 'query' | 'match'>;

const signature = ({ query, match }: Test): string => (query ? `${match} ${signatureOf(parseQuery(query))}` : '');

const shown = ({ query, match }: Test): string =>
  query ? `${query}${match === 'substring' ? ' (as a substring)' : ''}` : '(no query)';

export const hasSameQuery = (test: Test, { topic }: Pick<Round, 'topic'>): boolean =>
  signature(test) === signature(topic);

/** Throws unless the topic still tests documents as its rounds did. */
export function requireSameQuery(topic: Test & Pick<Topic, 'name'>, rounds: readonly Round[]): void {
  const before = rounds.at(-1)?.topic;
  if (!before || signature(before) === signature(topic)) return;
  throw new InputError(
    `The query of "${topic.name}" has changed, so a new round could not be compared with the earlier ones.\n` +
      `  It was: ${shown(before)}\n  It is:  ${shown(topic)}`,
    `Put the old query back in topics/${topic.name}.json, and start a new topic for the new one with "topictrail new".\n` +
      `Or make one from this topic's evidence: "topictrail rejudge ${topic.name} --query QUERY --into NAME".\n` +
      `If the earlier rounds were only a trial, leave each out with "topictrail discard ${topic.name} ROUND".`,
  );
}
