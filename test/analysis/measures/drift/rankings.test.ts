import { expect, onTestFinished, test } from 'vitest';
import { Study } from '../../../../src/analysis/study.js';
import { ArchiveWriter } from '../../../../src/archive/writer.js';
import { ArchiveReader } from '../../../../src/archive/reader.js';
import { systemClock } from '../../../../src/system/clock.js';
import { rowsOf, writeRounds } from '../../../support/archive.js';
import { scratch } from '../../../support/cli.js';
import { drawn } from '../../../support/rounds.js';

const MOVED = 'https://p.example/';
const urlOf = (letter: string) => (letter === 'P' ? MOVED : `http://${letter}.example/`);

/** Each chunk is its round, source, purpose, query, and results as letters, with a dot for a rank that was not read. */
function studyWith(chunks: [number, string, string, string, string][]) {
  const dir = scratch();
  const rounds = drawn('ab ab', { p: 'ab ab', q: 'ab ab', r: 'ab ab', s: 'ab ab', [MOVED]: '_ a' });
  Object.assign(rounds[1]!.urls[urlOf('p')]!, { finalUrl: MOVED, text: MOVED });
  writeRounds(dir, rounds);
  const archive = ArchiveWriter.open(dir, systemClock);
  for (const [round, source, purpose, query, letters] of chunks) {
    const log = archive.continueRound(archive.rounds()[round - 1]!).chunksOf(source);
    const retrievals = letters
      .split('')
      .flatMap((letter, place) => (letter === '.' ? [] : { rank: place + 1, url: urlOf(letter) }));
    archive.commit(() => log.record(log.open({ purpose, query }), { retrievals }));
  }
  archive.close();
  const reader = new ArchiveReader(dir);
  onTestFinished(() => reader.close());
  return new Study(reader);
}

test('rankings of the unsplit query are compared by page, and only where the query was the same', async () => {
  const study = studyWith([
    [1, 'a', 'control', 'bees', 'r'],
    [1, 'a', 'search', '"bees"', 'pqr'],
    [1, 'a', 'search', '"bees" -honey', 'rq'],
    [1, 'b', 'search', '+bees', 'qpr'],
    [2, 'a', 'search', '"bees"', 'Pqr'],
    [2, 'b', 'search', 'bees OR wasps', 'qpr'],
  ]);
  expect(await rowsOf(study, 'overlap')).toMatchObject([
    { rankOverlap: expect.closeTo(0.9, 9) },
    { rankOverlap: null },
  ]);
  expect((await rowsOf(study, 'drift')).slice(2)).toMatchObject([
    { selfRankOverlap: expect.closeTo(1, 9) },
    { selfRankOverlap: null },
  ]);
});

test('of a capped query the planner reads the first and last results, and only the first are compared', async () => {
  const study = studyWith([
    [1, 'a', 'search', 'bees', 'pq......rs'],
    [1, 'b', 'search', 'bees', 'rs......pq'],
    [2, 'a', 'search', 'bees', 'pq......sr'],
  ]);
  expect((await rowsOf(study, 'overlap'))[0]).toMatchObject({ rankOverlap: 0 });
  expect((await rowsOf(study, 'drift'))[2]).toMatchObject({ selfRankOverlap: expect.closeTo(1, 9) });
});
