import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ArchiveWriter } from '../../src/archive/writer.js';
import type { TableFormat } from '../../src/sheets/writers/catalog.js';
import { systemClock } from '../../src/system/clock.js';
import { OUTCOMES } from '../../src/model/outcome.js';
import { escapeFormula, unescapeFormula } from '../../src/sheets/formulas.js';
import { writeRounds } from '../support/archive.js';
import { beesWorkspace } from '../support/exchange.js';

const URLS = ['a', 'b', 'c,"d"', 'e?utm_source=x', 'e'].map((path) => new URL(path, 'http://a.example').href);
const SOURCES = ['alpha', 'beta'];
const LABELS = ['=1+1', "'-2", '@a, "b"', '2024'];

const seen = fc.record(
  {
    outcome: fc.constantFrom('match', ...OUTCOMES),
    sources: fc.subarray(SOURCES),
    text: fc.constantFrom('one', 'two'),
    finalUrl: fc.option(fc.constantFrom(...URLS, 'http://elsewhere.example/'), { freq: 2, nil: undefined }),
    canonical: fc.option(fc.constantFrom(...URLS), { freq: 2, nil: undefined }),
    probed: fc.boolean(),
  },
  { noNullPrototype: true },
);

const round = fc.record({
  date: fc.constantFrom('2020-01-01', '2021-06-30T12:34:56.789Z'),
  searches: fc.dictionary(fc.constantFrom(...SOURCES), fc.boolean()),
  urls: fc.dictionary(fc.constantFrom(...URLS), seen, { minKeys: 1 }),
});

const everything = async ({ lines }: ReturnType<typeof beesWorkspace>) => [
  await lines('classes', 'round url fate'),
  await lines('coverage', 'round source url status'),
  await lines('coverage', 'round source url status', { by: 'url' }),
  await lines('observations', 'roundNumber round date url outcome reason type cohort fate page'),
];

test.each<TableFormat>(['csv', 'jsonl', 'xlsx'])(
  'observations exported as %s and imported give the same study',
  (format) =>
    fc.assert(
      fc.asyncProperty(fc.array(round, { minLength: 1, maxLength: LABELS.length }), async (sketches) => {
        const [first, second] = [beesWorkspace(), beesWorkspace()];
        for (const { urls, searches } of sketches) {
          for (const each of Object.values(urls)) each.sources = each.sources.filter((name) => name in searches);
        }
        writeRounds(
          first.archive,
          sketches.map((sketch, t) => ({ ...sketch, label: LABELS[t]! })),
        );
        const archive = ArchiveWriter.open(first.archive, systemClock);
        archive.commit(() => {
          for (const [t, { urls, searches }] of sketches.entries()) {
            for (const [url, { probed }] of Object.entries(urls)) {
              if (!probed || !('alpha' in searches)) continue;
              const chunks = archive.continueRound(archive.rounds()[t]!).chunksOf('alpha');
              chunks.record(chunks.open({ purpose: 'probe', query: url }), { settles: [url] });
            }
          }
        });
        archive.close();

        await second.import(await first.exported('observations', format));
        expect(await everything(second)).toEqual(await everything(first));
      }),
      { seed: 1, numRuns: 20 },
    ),
);

test('the escape of a formula can always be undone, and leaves none', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(..."'=+-@＝ \ta1".split('')) }), (text) => {
      expect(unescapeFormula(escapeFormula(text))).toBe(text);
      expect(escapeFormula(text)).not.toMatch(/^\s*[=+\-@＝]|^\t/);
    }),
    { seed: 1 },
  );
});
