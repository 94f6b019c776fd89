import { onTestFinished } from 'vitest';
import { Study, type View } from '../../src/analysis/study.js';
import { tableNamed } from '../../src/analysis/tables/catalog.js';
import { ArchiveWriter } from '../../src/archive/writer.js';
import { ArchiveReader } from '../../src/archive/reader.js';
import { systemClock } from '../../src/system/clock.js';
import type { DocumentType } from '../../src/model/document.js';
import type { Outcome, Reason } from '../../src/model/outcome.js';
import type { SourceProfile } from '../../src/model/search.js';
import { scratch } from './cli.js';

export interface Seen {
  outcome?: Outcome;
  reason?: Reason;
  /** Of the last reply, which is then kept as evidence. */
  status?: number;
  sources?: string[];
  type?: DocumentType;
  text?: string;
  finalUrl?: string;
  canonical?: string;
  links?: string[];
  lastModified?: string;
  title?: string;
}

export interface RoundSketch {
  label: string;
  date?: string;
  /** The sources asked, and whether each was searched to its end. */
  searches?: Record<string, boolean>;
  /** What differs from an engine with an index of its own on the open Web. */
  profiles?: Record<string, Partial<SourceProfile>>;
  noiseFloor?: number;
  urls: Record<string, Seen>;
}

const emptyReply = (url: string, at: number, status: number) => ({
  url,
  at,
  status,
  request: Buffer.from('GET / HTTP/1.1\r\n\r\n'),
  head: Buffer.from(`HTTP/1.1 ${status}\r\n\r\n`),
  body: Buffer.alloc(0),
});

/** Writes rounds straight into an archive, as if they had been collected. An outcome is `match` unless given. */
export function writeRounds(dir: string, rounds: RoundSketch[], topic = {}) {
  const archive = ArchiveWriter.open(dir, systemClock);
  archive.commit(() => {
    for (const { label, searches = {}, urls, ...sketch } of rounds) {
      const date = Date.parse(sketch.date ?? label);
      const round = archive.startRound({ label, date, origin: 'collected', topic });
      for (const [source, finished] of Object.entries(searches)) {
        const profile = {
          kind: 'engine',
          vendor: source,
          index: source,
          scope: 'web',
          ...sketch.profiles?.[source],
        } as const;
        round.saveSearch({ source, profile, finished, requests: 1, noiseFloor: sketch.noiseFloor });
      }
      for (const [url, seen] of Object.entries(urls)) {
        const { outcome = 'match', sources = [], type = 'html', text = url, finalUrl = url, canonical, links } = seen;
        const id = archive.urls.add(url);
        const read = outcome === 'match' || outcome === 'no-match';
        const attempt = round.recordVisit(id, {
          url,
          at: date,
          verdict: read
            ? { outcome }
            : { outcome, reason: seen.reason ?? (outcome === 'unknown' ? 'bot-wall' : 'not-found') },
          reply: seen.status ? emptyReply(finalUrl, date, seen.status) : undefined,
          finalUrl,
          hops: [],
          others: [],
          validators: read ? { payloadDigest: '', lastModified: seen.lastModified } : undefined,
          document: read ? { type, reader: type, text, title: seen.title, canonical, links } : undefined,
        });
        round.decide(attempt);
        for (const source of sources) round.markReturned(id, source);
      }
      round.close(date);
    }
  });
  archive.close();
}

export function studyOf(rounds: RoundSketch[], view: View = {}) {
  const dir = scratch();
  writeRounds(dir, rounds);
  const archive = new ArchiveReader(dir);
  onTestFinished(() => archive.close());
  return new Study(archive, view);
}

export async function rowsOf(study: Study, table: string) {
  const rows = [];
  for await (const row of tableNamed(table).rows(study)) rows.push(row);
  return rows;
}
