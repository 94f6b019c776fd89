import { setImmediate } from 'node:timers/promises';
import { withArchiveWriter, type ArchiveWriter } from '../../archive/writer.js';
import type { VisitSettings } from '../../model/visit.js';
import type { ClientContext } from '../../sources/web-archives/client.js';
import { DEFAULT_WEB_ARCHIVES, type WebArchiveSettings } from '../../sources/web-archives/settings.js';
import { WebArchive, webArchiveUrl } from '../../sources/web-archives/web-archive.js';
import { createSource } from '../../sources/catalog.js';
import type { Source } from '../../sources/source.js';
import { requireTools } from '../../visit/tools.js';
import { requireSameQuery, visitSettingsOf, type Topic } from '../../workspace/topic.js';
import { archiveFolder, type Workspace } from '../../workspace/workspace.js';

/** What work with web archives tells its caller as it goes. Times are in milliseconds. */
export type PastProgress =
  | { readonly kind: 'warning'; readonly message: string }
  | { readonly kind: 'searching'; readonly source: string; readonly round: string }
  | { readonly kind: 'listing'; readonly host: string; readonly captures: number }
  /** It comes before the long part of the work. */
  | { readonly kind: 'estimate'; readonly urls: number; readonly requests: number; readonly time: number }
  | {
      readonly kind: 'counts';
      readonly step: 'index' | 'copies' | 'saves';
      readonly done: number;
      readonly total: number;
    }
  | { readonly kind: 'judging'; readonly round: string; readonly done: number; readonly total: number }
  | { readonly kind: 'paused'; readonly webArchive: string; readonly time: number };

export interface PastOptions {
  /** Stops the work. What was done is kept, and the next call goes on from there. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: PastProgress) => void;
}

/** A topic with its archive open for writing, and its web archives ready to be asked. */
export interface PastWork {
  readonly workspace: Workspace;
  readonly topic: Topic;
  readonly settings: VisitSettings;
  readonly sources: readonly Source[];
  readonly archive: ArchiveWriter;
  /** In the order in which they are tried. */
  readonly webArchives: readonly [WebArchive, ...WebArchive[]];
  readonly clientContext: ClientContext;
  readonly signal: AbortSignal;
  readonly report: (progress: PastProgress) => void;
}

/** An engine that searches a web archive brings that archive with it, since no other need hold its results. */
function webArchiveSettingsOf({ archives }: Topic, sources: readonly Source[]): WebArchiveSettings[] {
  const all = [
    ...(archives ?? DEFAULT_WEB_ARCHIVES),
    ...sources.flatMap(({ past }) => (past?.kind === 'search' ? past.webArchive : [])),
  ];
  return all.filter((each, place) => all.findIndex((other) => webArchiveUrl(other) === webArchiveUrl(each)) === place);
}

export async function withPastWork<T>(
  workspace: Workspace,
  topic: Topic,
  options: PastOptions,
  use: (work: PastWork) => Promise<T>,
): Promise<T> {
  const { env, clock } = workspace;
  const { signal = new AbortController().signal, onProgress: report = (): void => {} } = options;
  const settings = visitSettingsOf(topic);
  const sources = topic.sources.map((definition) => createSource(definition, workspace));
  await requireTools({ ocr: topic.ocr }, env);

  return withArchiveWriter(archiveFolder(workspace, topic.name), clock, async (archive) => {
    requireSameQuery(topic, archive.rounds());
    const pauses: ClientContext['pauses'] = {
      until: (webArchive) => archive.webArchives.pausedUntil(webArchive),
      set(webArchive, until): void {
        archive.commit(() => archive.webArchives.pause(webArchive, until));
        report({ kind: 'paused', webArchive, time: until - clock.now() });
      },
    };
    const clientContext = { env, clock, signal, timeout: settings.fetch.timeout, pauses };
    const webArchives = webArchiveSettingsOf(topic, sources).map(
      (each) => new WebArchive(each, { ...clientContext, maxBytes: settings.fetch.maxBytes }),
    ) as [WebArchive];
    try {
      return await use({ workspace, topic, settings, sources, archive, webArchives, clientContext, signal, report });
    } finally {
      for (const webArchive of webArchives) webArchive.close();
    }
  });
}

/** Lets Ctrl-C through in a loop that can run for long on stored answers alone. */
export async function stopIfAsked({ signal }: PastWork): Promise<void> {
  await setImmediate();
  signal.throwIfAborted();
}
