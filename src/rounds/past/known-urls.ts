// Loss can be measured only on URLs that were known at the time. A list and an archive's listing of a site serve for
// every period, and a search by date for its own. So does any URL that matched in an earlier round.
import type { RoundWriter } from '../../archive/round-writer.js';
import { captureKeyOf, hostKeyOf } from '../../model/capture.js';
import type { Search } from '../../model/search.js';
import type { SearchLog } from '../../model/search-log.js';
import { withoutTracking } from '../../model/url.js';
import { queryOf } from '../../query/parse.js';
import type { PastUrls, Source } from '../../sources/source.js';
import { digestOf } from '../../system/digest.js';
import { InputError, RunError } from '../../system/errors.js';
import { counted } from '../../system/printable.js';
import type { CaptureIndex } from './capture-index.js';
import type { PastWork } from './past-work.js';
import type { Period } from './periods.js';

type Sites = Extract<PastUrls, { kind: 'sites' }>;

/** A URL's place in a random order that only the seed decides, so that a sample is the same in every run. */
const lotOf = (url: string, seed: number): string => digestOf(`${seed} ${captureKeyOf(url)}`);

/** A random sample. It holds each smaller one with the same seed. */
export function drawn(urls: Iterable<string>, size: number, seed: number): string[] {
  const lots = [...urls].map((url) => `${lotOf(url, seed)} ${url}`).sort();
  return lots.slice(0, size).map((line) => line.slice(line.indexOf(' ') + 1));
}

export async function listedUrls({ sources }: PastWork): Promise<string[]> {
  const lists: (readonly string[])[] = [];
  for (const { name, past } of sources) {
    if (past?.kind !== 'list') continue;
    const { urls, problem } = await past.read();
    if (problem) throw new InputError(`The list "${name}" cannot be read. ${problem}`);
    lists.push(urls);
  }
  return lists.flat();
}

/** The pages that the archives hold of one host, by their keys. */
async function pagesOnHost(
  work: PastWork,
  index: CaptureIndex,
  sites: Sites,
  seed: string,
): Promise<Map<string, string>> {
  const { host } = new URL(seed);
  const pages = new Map<string, string>();
  for (const webArchive of work.webArchives) {
    const urls = await index.urlsOnHost(webArchive, seed);
    if (!('reason' in urls)) {
      for (const url of urls.map(withoutTracking).filter(sites.includes)) {
        if (!pages.has(captureKeyOf(url))) pages.set(captureKeyOf(url), url);
      }
    } else if (urls.reason === 'no-capture') {
      work.report({ kind: 'warning', message: `${webArchive.url} does not list ${host}: ${urls.detail}.` });
    } else {
      throw new RunError(
        `The pages of ${host} could not be listed. ${urls.detail}.`,
        'Run the same command later, and it goes on from here. The listing of a large site may need fewer years.',
      );
    }
  }
  return pages;
}

/** The pages that the archives hold of the crawls' sites. One that is among the `known` keeps that spelling. */
export async function siteUrls(work: PastWork, index: CaptureIndex, known: readonly string[]): Promise<string[]> {
  const spellings = new Map(known.toReversed().map((url) => [captureKeyOf(url), url]));
  const found: string[][] = [];
  for (const { past: sites } of work.sources) {
    if (sites?.kind !== 'sites') continue;
    for (const seed of new Map(sites.seeds.map((url) => [hostKeyOf(url), url])).values()) {
      const pages = await pagesOnHost(work, index, sites, seed);
      const urls = [...pages].map(([key, url]) => spellings.get(key) ?? url);
      const isOverLimit = urls.length > sites.maxPages;
      if (isOverLimit) {
        const held = `The archives hold ${counted(urls.length, 'page')} of ${new URL(seed).host}`;
        work.report({
          kind: 'warning',
          message: `${held}. As "maxPages" says, ${sites.maxPages} are drawn at random.`,
        });
      }
      found.push(isOverLimit ? drawn(urls, sites.maxPages, 0) : urls);
    }
  }
  return found.flat();
}

/** Asks a source for one period, unless the round has its search to the end. Its results become part of the round. */
export async function searchPeriod(work: PastWork, source: Source, round: RoundWriter, period: Period): Promise<void> {
  const { workspace, topic, archive, signal, report } = work;
  const { name, profile, past } = source;
  const isDone = round.searches().some((search) => search.source === name && search.finished);
  if (past?.kind !== 'search' || isDone) return;
  report({ kind: 'searching', source: name, round: period.label });
  const chunks = round.chunksOf(name);
  const log: SearchLog = {
    chunks: () => chunks.chunks(),
    previousChunks: () => [],
    open: (chunk) => archive.commit(() => chunks.open(chunk)),
    record: (chunk, entry) => void archive.commit(() => chunks.record(chunk, entry)),
  };
  const { env, clock } = workspace;
  const result = await past.search({ query: queryOf(topic.query), log, env, clock, signal }, period);
  const search: Search = { ...result, source: name, profile };
  archive.commit(() => round.saveSearch(search));
}

/** The URLs that searches by date have returned for a round, whether or not a sample has kept them in it. */
export const searchedUrls = (round: RoundWriter): string[] =>
  round
    .searches()
    .flatMap(({ source }) => round.chunksOf(source).chunks())
    .flatMap(({ retrievals }) => retrievals.map(({ url }) => url));
