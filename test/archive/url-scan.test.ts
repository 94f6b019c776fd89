import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { ArchiveWriter } from '../../src/archive/writer.js';
import { seeded } from '../../src/demo/random.js';
import { systemClock } from '../../src/system/clock.js';
import { digestOf } from '../../src/system/digest.js';
import { writeRounds } from '../support/archive.js';
import { BIN, scratch } from '../support/cli.js';

// A thread can start only from built code.
const { ArchiveReader } = await import(new URL('../archive/reader.js', pathToFileURL(BIN)).href);

const REASONS = ['not-found', 'two\nlines', '"quoted", with a comma', 'null', '\\'];
const [URLS, ROUNDS] = [5000, 12];

/** Large enough for a thread, and for several batches. It returns the digest as the format's page defines it. */
function writeStudy(dir: string) {
  const random = seeded(1);
  const archive = ArchiveWriter.open(dir, systemClock);
  const lines: unknown[][] = [];
  archive.commit(() => {
    const rounds = Array.from({ length: ROUNDS }, (_, t) => {
      const round = archive.startRound({ label: `r${t}`, date: t, origin: 'table', topic: {} });
      round.close(t);
      lines.push([`r${t}`, t, []]);
      return round;
    });
    const source = archive.sourceId('alpha');
    const target = archive.urls.add('http://only-a-target.example/');
    const urls = Array.from({ length: URLS }, (_, n) => `http://site${random.below(900)}.example/${n}`);
    for (const url of urls) archive.urls.add(url);
    for (const url of urls.toSorted()) {
      const seen = rounds.flatMap((round, t) => {
        if (t > 0 && random.chance(0.1)) return [];
        const reason = random.chance(0.3) ? REASONS[random.below(REASONS.length)] : undefined;
        const final = random.chance(0.1) ? target : undefined;
        const outcome = reason ? 'inaccessible' : 'match';
        round.recordRow(archive.urls.add(url), { outcome, reason, sources: [source], settled: [], final });
        return [[t + 1, outcome, reason, null, ['alpha'], [], final && archive.urls.url(final), null, null]];
      });
      lines.push([url, ...seen]);
    }
  });
  archive.close();
  return digestOf(lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
}

test.each([
  ['in another thread', () => {}],
  [
    'here, when a round is added before the thread opens the archive',
    (dir: string) => writeRounds(dir, [{ label: '2025', urls: { 'http://late.example/': {} } }]),
  ],
])('a large study gives its histories and its digest %s', async (_, meanwhile) => {
  const dir = scratch();
  const expected = writeStudy(dir);
  const archive = new ArchiveReader(dir);
  onTestFinished(() => archive.close());
  meanwhile(dir);

  const histories = [];
  const digests = [];
  for await (const batch of archive.historiesWithDigest(ROUNDS)) {
    histories.push(...batch.histories);
    digests.push(batch.digest);
  }
  expect(digests).toEqual([undefined, undefined, undefined, undefined, expected]);
  expect(archive.digest(ROUNDS)).toBe(expected);
  expect(JSON.stringify(histories.toSorted((a, b) => a.id - b.id))).toBe(JSON.stringify([...archive.histories()]));
});
