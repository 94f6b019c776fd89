import { readFileSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { digestOf } from '../../system/digest.js';
import { TopictrailError, errorCode, errorMessage } from '../../system/errors.js';
import type { LoggedChunk, SearchLog } from '../../model/search-log.js';
import type { Preview } from '../source.js';

export interface UrlList {
  /** The file as the topic names it. Empty for the topic's own list. */
  readonly name: string;
  readonly urls: readonly string[];
  /** The digest of the file, and when it was last written. */
  readonly digest?: string;
  readonly savedAt?: number;
}

/** Hidden files, and the lock and thumbnail files that Office and Windows leave in a folder. */
const NOT_A_LIST = /^(\.|~\$|thumbs\.db$|desktop\.ini$)/i;

const PREVIEWED_URLS = 20;

function filesAt(dir: string, name: string): string[] {
  const path = resolve(dir, name);
  if (!statSync(path).isDirectory()) return [name];
  const files = readdirSync(path).filter((file) => !NOT_A_LIST.test(file) && statSync(join(path, file)).isFile());
  if (files.length === 0) throw new TopictrailError(`The folder ${name} holds no list.`);
  return files
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
    .map((file) => `${name.replace(/[/\\]$/, '')}/${file}`);
}

function problemOf(error: unknown, name: string): string {
  if (error instanceof TopictrailError) return [error.message, error.advice].filter(Boolean).join(' ');
  return errorCode(error) === 'ENOENT'
    ? `There is no file ${name}.`
    : `${name} cannot be read: ${errorMessage(error)}.`;
}

/**
 * The lists in some files and folders, and the first problem met. One bad file does not keep the others from being
 * read.
 */
export async function readFiles(
  dir: string,
  names: readonly string[],
): Promise<{ lists: UrlList[]; problem?: string }> {
  if (names.length === 0) return { lists: [] };
  const { readUrlList } = await import('../../sheets/url-list.js');
  let problem: string | undefined;
  function orProblem<T>(name: string, work: () => T[]): T[] {
    try {
      return work();
    } catch (error) {
      problem ??= problemOf(error, name);
      return [];
    }
  }
  const read = (name: string, path = resolve(dir, name)): UrlList[] => [
    { name, urls: readUrlList(path, name), digest: digestOf(readFileSync(path)), savedAt: statSync(path).mtimeMs },
  ];
  const files = names.flatMap((name) => orProblem(name, () => filesAt(dir, name)));
  const lists = files.flatMap((name) => orProblem(name, () => read(name)));
  return { lists, problem };
}

/** The digest of the list that a chunk recorded. */
export const digestIn = ({ plan }: LoggedChunk): unknown =>
  plan instanceof Object && 'digest' in plan ? plan.digest : undefined;

/** Records a list as a chunk, unless this round has it already. */
export function recordList(
  log: SearchLog,
  logged: readonly LoggedChunk[],
  { name, urls, digest }: UrlList,
  finished: boolean,
): void {
  const identity = digest ?? digestOf(urls.join('\n'));
  const known = logged.find((chunk) => chunk.query === name && digestIn(chunk) === identity);
  const id = known?.id ?? log.open({ purpose: 'search', query: name, plan: { digest: identity } });
  const retrievals = known?.retrievals.length ? [] : urls.map((url, i) => ({ rank: i + 1, url }));
  log.record(id, { retrievals, state: { finished } });
}

export function previewLists({ lists, problem }: { lists: readonly UrlList[]; problem?: string }): Preview {
  const urls = [...new Set(lists.flatMap((list) => list.urls))];
  const results = urls.slice(0, PREVIEWED_URLS).map((url) => ({ url }));
  return { problem, results, size: { results: urls.length, basis: 'counted' }, requests: 0 };
}
