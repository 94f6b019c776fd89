import type { ShownResultsReader } from '../analysis/study.js';
import type { ArchiveReader } from '../archive/reader.js';
import type { HttpExchange } from '../model/http.js';
import { engineOfType, type SourceDefinition } from '../sources/catalog.js';
import type { Engine } from '../sources/engine.js';

/** Titles and snippets are not stored apart, so that a round does not pay for them. They are read from the evidence. */
export const shownResultsIn = (archive: ArchiveReader, engines: readonly Engine[]): ShownResultsReader =>
  async function* (round) {
    const { storedResultsReader } = await import('../sources/client/stored-results.js');
    const records = archive.replay.byChunk(round.id);
    const repliesTo = (chunk: number): HttpExchange[] =>
      (records.get(chunk) ?? []).map((record) => archive.replay.exchange(record));
    const chunks = [...archive.chunks(round.id)];
    const entries = (round.topic.sources ?? []) as readonly (SourceDefinition & { readonly url?: string })[];

    for (const { source, profile } of round.searches) {
      const engine = engineOfType(profile.vendor, engines);
      if (!engine) continue;
      // The source may have been renamed since.
      const entry = entries.find(({ name }) => name === source) ?? entries.find(({ type }) => type === engine.type);
      const own = chunks.filter((chunk) => chunk.source === source);
      const setup = own.filter(({ purpose }) => purpose === 'setup').slice(-1);
      const read = await storedResultsReader(
        engine,
        entry ?? {},
        setup.flatMap(({ id }) => repliesTo(id)),
      );
      for (const chunk of own) {
        if (chunk.results > 0) yield { chunk: chunk.id, results: await read(chunk.query, repliesTo(chunk.id)) };
      }
    }
  };
