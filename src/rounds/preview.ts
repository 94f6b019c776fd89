import { SECOND } from '../system/duration.js';
import type { VisitSettings } from '../model/visit.js';
import { queryOf } from '../query/parse.js';
import { createSource } from '../sources/catalog.js';
import type { Preview } from '../sources/source.js';
import type { TopicDefinition } from '../workspace/schema.js';
import { visitSettingsOf } from '../workspace/topic.js';
import type { Workspace } from '../workspace/workspace.js';
import { createVisitor } from '../visit/visitor.js';

/** How long one batch of documents is waited for. Those of slow hosts are left out. */
const DOWNLOAD_TIMEOUT = 6 * SECOND;

export interface SourcePreview extends Preview {
  readonly source: string;
  readonly type: string;
  /** How the vendor's terms restrict keeping results. */
  readonly storageTerms?: string;
}

export interface PreviewOptions {
  readonly signal?: AbortSignal;
}

async function download(
  urls: readonly string[],
  settings: VisitSettings,
  workspace: Workspace,
  outer: AbortSignal,
): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), DOWNLOAD_TIMEOUT);
  const visitor = createVisitor(settings, { ...workspace, signal: AbortSignal.any([outer, stop.signal]) });
  async function read(url: string): Promise<void> {
    const { document } = await visitor.visit({ url });
    if (document && document !== 'unchanged' && document.text) texts.set(url, document.text);
  }
  try {
    await Promise.allSettled(urls.map(read));
  } finally {
    clearTimeout(timer);
    await visitor.close();
  }
  outer.throwIfAborted();
  return texts;
}

/**
 * Each source's first results, with the likely size and cost of a round. It needs no archive and stores nothing, but it
 * makes a few requests, and downloads a few results where an engine gives no total.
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
  function read(urls: readonly string[]): Promise<Map<string, string>> {
    const texts = turn.then(() => download(urls, settings, workspace, signal));
    turn = texts.catch(() => {});
    return texts;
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
        storageTerms: source.terms?.storage,
      };
    }),
  );
}
