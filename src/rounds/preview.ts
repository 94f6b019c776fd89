import { SECOND } from '../system/duration.js';
import type { Visit, VisitSettings } from '../model/visit.js';
import { queryOf } from '../query/parse.js';
import { createSource } from '../sources/catalog.js';
import type { Preview } from '../sources/source.js';
import type { TopicDefinition } from '../workspace/schema.js';
import { visitSettingsOf } from '../workspace/topic.js';
import type { Workspace } from '../workspace/workspace.js';
import { createVisitor } from '../visit/visitor.js';

/** How long one batch of documents is waited for. Those of slow hosts are left out. */
const DOWNLOAD_TIMEOUT = 6 * SECOND;
/** So many of an engine's first results are downloaded, to see whether its pages can be read. */
const TRIED = 8;

/** What came of downloading a few results. */
export interface TrialDownloads {
  readonly tried: number;
  readonly read: number;
  readonly matching: number;
  /** How many of the others failed for each reason. */
  readonly reasons: Readonly<Record<string, number>>;
}

export interface SourcePreview extends Preview {
  readonly source: string;
  readonly type: string;
  /** How the vendor's terms restrict keeping results. */
  readonly storageTerms?: string;
  readonly downloads?: TrialDownloads;
}

export interface PreviewOptions {
  readonly signal?: AbortSignal;
}

/** The visits that end in time. */
async function visitQuickly(
  urls: readonly string[],
  settings: VisitSettings,
  workspace: Workspace,
  outer: AbortSignal,
): Promise<Visit[]> {
  const signal = AbortSignal.any([outer, AbortSignal.timeout(DOWNLOAD_TIMEOUT)]);
  const visitor = createVisitor(settings, { ...workspace, signal });
  const ended = await Promise.allSettled(urls.map((url) => visitor.visit({ url })));
  await visitor.close();
  outer.throwIfAborted();
  return ended.flatMap((visit) => (visit.status === 'fulfilled' ? [visit.value] : []));
}

function textsOf(visits: readonly Visit[]): Map<string, string> {
  const texts = new Map<string, string>();
  for (const { url, document } of visits) if (document !== 'unchanged' && document?.text) texts.set(url, document.text);
  return texts;
}

function downloadsOf(visits: readonly Visit[]): TrialDownloads {
  const verdicts = visits.map(({ verdict }) => verdict);
  const reasons: Record<string, number> = {};
  for (const { reason } of verdicts) if (reason) reasons[reason] = (reasons[reason] ?? 0) + 1;
  const matching = verdicts.filter(({ outcome }) => outcome === 'match').length;
  const read = matching + verdicts.filter(({ outcome }) => outcome === 'no-match').length;
  return { tried: visits.length, read, matching, reasons };
}

/**
 * Each source's first results, with the likely size and cost of a round. It needs no archive and stores nothing, but it
 * makes a few requests, and downloads a few results.
 */
export function previewTopic(
  workspace: Workspace,
  topic: TopicDefinition,
  { signal = new AbortController().signal }: PreviewOptions = {},
): Promise<SourcePreview[]> {
  const { env, clock } = workspace;
  const query = queryOf(topic.query);
  const settings = { ...visitSettingsOf(topic), ocr: undefined, render: false };
  // One batch at a time, so that no host is asked by two visitors at once.
  let turn: Promise<unknown> = Promise.resolve();
  function visit(urls: readonly string[]): Promise<Visit[]> {
    const visits = turn.then(() => visitQuickly(urls, settings, workspace, signal));
    turn = visits.catch(() => {});
    return visits;
  }
  const read = async (urls: readonly string[]): Promise<Map<string, string>> => textsOf(await visit(urls));

  async function tryResults({ results, round, sample, abstracts }: Preview): Promise<TrialDownloads | undefined> {
    const isSearchEngine = round !== undefined && sample !== 'answers';
    if (!isSearchEngine || abstracts === 'always' || results.length === 0) return undefined;
    return downloadsOf(await visit(results.slice(0, TRIED).map(({ url }) => url)));
  }

  return Promise.all(
    topic.sources.map(async (definition) => {
      const source = createSource(definition, workspace);
      const preview = await source.preview?.({ query, typedQuery: topic.query, env, clock, signal, read });
      return {
        source: source.name,
        type: definition.type,
        results: [],
        requests: 0,
        ...preview,
        downloads: preview && (await tryResults(preview)),
        storageTerms: source.terms?.storage,
      };
    }),
  );
}
