import { homedir } from 'node:os';
import { InputError } from '../../system/errors.js';
import { identifyTyped } from '../../model/url.js';
import { describeQuery } from '../../query/describe.js';
import { normalForm } from '../../query/normal-form.js';
import { parseQuery, queryHints, queryOf } from '../../query/parse.js';
import { isMailAddress } from '../../workspace/alerts.js';
import type { TopicDraft, WrittenSource } from './draft.js';

// Each answer is read in one way, whether it is typed or given as a flag. A bad one throws an `InputError`.

export function checkedQuery(text: string): string {
  normalForm(parseQuery(text));
  return text.trim();
}

/** A query in plain words, with any hints. */
export function queryInWords(text: string): string {
  const words = `Finds ${describeQuery(queryOf(text && checkedQuery(text)))}.`;
  return [words, ...queryHints(text).map((hint) => `Note: ${hint}`)].join('\n');
}

export function checkedUrl(text: string): string {
  const url = identifyTyped(text);
  if (url) return url;
  throw new InputError(
    `"${text}" is not a web address.`,
    'Write it as a browser shows it, such as https://example.org/news.',
  );
}

export async function urlsInFile(file: string): Promise<string[]> {
  const { readUrlList } = await import('../../sheets/url-list.js');
  return readUrlList(file);
}

/** A file's name as a terminal writes it when the file is dragged in: in quotes, or with its spaces escaped. */
export function draggedPath(text: string): string {
  const unescaped = process.platform === 'win32' ? text : text.replace(/\\(.)/g, '$1');
  const path = /^(['"]).*\1$/.test(text) ? text.slice(1, -1) : unescaped;
  return path.replace(/^~(?=\/)/, () => homedir());
}

export function checkedAddresses(text: string): string[] {
  const addresses = text.split(/[\s,;]+/).filter(Boolean);
  const bad = addresses.find((address) => !isMailAddress(address));
  if (bad === undefined) return addresses;
  throw new InputError(`"${bad}" is not an e-mail address.`, 'Write it with no name, such as ada@example.org.');
}

export function checkedContact(text: string): string {
  if (isMailAddress(text) || (!/\s/.test(text) && identifyTyped(text))) return text;
  throw new InputError(`"${text}" is neither an e-mail address nor a web address.`);
}

/** A source of this type, at an address if one is given: an engine's server, a list's or crawl's page, or a folder. */
export function sourceAt(draft: TopicDraft, type: string, address: string | undefined): WrittenSource {
  if (address === undefined) return { type };
  if (type === 'saved') return { type, files: [address] };
  return (draft.describe({ type })?.kind ?? 'engine') === 'engine' ? { type, url: address } : { type, urls: [address] };
}
