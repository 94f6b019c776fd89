import fc from 'fast-check';
import { expect, test } from 'vitest';
import { read as readPostScript } from '../../src/extract/formats/postscript.js';
import { readStorage as readPresentation } from '../../src/extract/formats/ppt.js';
import { read as readRtf } from '../../src/extract/formats/rtf.js';
import { Storage } from '../../src/extract/containers/compound.js';
import type { Context } from '../../src/extract/context.js';
import { compound, latin1, numbers, presentation, record, slideText } from '../support/documents.js';

// These call the parsers themselves, since the extractor would turn a crash into a shortfall.
const context: Context = {
  budget: { bytes: 1e6, members: 1e6 },
  readInner: async () => ({ type: 'other', reader: 'none', text: '' }),
};
const RUNS = { seed: 1, numRuns: 1500 };

/** The bytes with some overwritten, and perhaps cut short. */
const altered = (bytes: Buffer) =>
  fc
    .tuple(
      fc.array(fc.tuple(fc.nat(bytes.length - 1), fc.oneof(fc.nat(255), fc.constantFrom(...bytes))), { maxLength: 8 }),
      fc.nat(2 * bytes.length),
    )
    .map(([changes, length]) => {
      const copy = Buffer.from(bytes);
      for (const [at, byte] of changes) copy[at] = byte;
      return copy.subarray(0, length);
    });

const RTF = latin1(
  String.raw`{\rtf1\ansicpg1251{\fonttbl{\f0\fcharset128 M;}}\uc2\u1076 ab\'e4{\f0\'83K}{\field{\*\fldinst EQ (\\s\\up 9(a),b)}}{\pict\bin2 {}}{\footnote n}\par end}`,
);

test('altered RTF is read without a crash', () => {
  fc.assert(
    fc.property(altered(RTF), (bytes) => readRtf({ bytes }).text.length < 2 * RTF.length),
    RUNS,
  );
});

test('RTF that is cut anywhere is never whole', () => {
  for (let length = 5; length < RTF.length; length++)
    expect(readRtf({ bytes: RTF.subarray(0, length) }).shortfall).toBe('damaged');
});

const shape = record(0xf00b, Buffer.concat([numbers(2, 0x80c0), numbers(4, 6), Buffer.from('art', 'utf16le')]), 1);
const streams = presentation(
  {
    1: record(1000, [record(1001, Buffer.alloc(40)), record(4080, [record(1011, numbers(4, 2))], 1)]),
    2: record(1016, slideText('master')),
  },
  { 3: record(1006, [record(0xf004, [shape, ...slideText('words')])]), 4: record(4113, numbers(4, 9, 9), 1) },
);
const [storage, STREAM] = [Storage.open(compound(streams)), streams['PowerPoint Document']];

test('an altered presentation is read without a crash', async () => {
  expect(await readPresentation(storage, STREAM, context)).toEqual({ text: 'art\nwords' });
  await fc.assert(
    fc.asyncProperty(altered(STREAM), async (stream) => {
      const { shortfall } = await readPresentation(storage, stream, context);
      return stream.length === STREAM.length || shortfall !== undefined;
    }),
    RUNS,
  );
});

test.each([
  String.raw`TeXDict begin 1 2 3 600 600 (a) @start (Ob)5 b(j\014\(x\))g 0 9 y @beginspecial (f) show @endspecial eop`,
  String.raw`/grops /F0 10/Symbol SF(It)72 96 Q 2.5(ad)2.5 G<8c2d>-.25 E PBEGIN (f) show PEND`,
  `/p { (a) } def 9 /AUnicode04 f (b) 1 2 w <~ab~> currentfile eexec (( cleartomark\n%%BeginData\n(\n%%EndData\n(c) show`,
])('altered PostScript is read without a crash, and is never whole (%#)', async (program) => {
  await fc.assert(
    fc.asyncProperty(
      altered(latin1(`%!\n${program}`)),
      async (bytes) => (await readPostScript({ bytes }, context)).shortfall === 'partly-read',
    ),
    RUNS,
  );
});
