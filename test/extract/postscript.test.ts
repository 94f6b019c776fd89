import { expect, test } from 'vitest';
import { latin1 } from '../support/documents.js';
import { missing, reading } from '../support/reading.js';

const read = reading({ env: { TOPICTRAIL_GHOSTSCRIPT: 'off' } });

test.each([
  [
    'dvips',
    String.raw`TeXDict begin 1 2 1000 600 600 (a.dvi) @start 1 0 bop 0 0 a Fa(Ob)5 b(jects)27 b(mo)r(di\014ed)g(b)n(y)h(infor-)0 100 y(metrics)f(d\023)-40 b(etente)p eop`,
    ['objects modified by informetrics détente'],
    ['dvi', 'jects'],
  ],
  [
    'groff',
    String.raw`/grops 9 dict def /F0 10/Times-Roman@0 SF(It is)72 96 Q 2.5(ad)2.5 G(if)-2.5 E<8c2d>-.25 E(cult w)72 108 Q(ord)-.1 E`,
    ['it is a difficult word'],
    ['times', 'ord'],
  ],
  [
    'the troff of Plan 9',
    String.raw`10 /LucidaSansUnicode00 f (three) 720 840 w (short) 990 840 w 10 /LucidaSansUnicode04 f (\075\060\103\072\060) 1300 840 w`,
    ['three short наука'],
    ['threeshort'],
  ],
  [
    'FrameMaker',
    String.raw`%%Creator: FrameMaker${'\n'}(some dif) 72 600 T (\336culties remain) 110 600 T (in the caf\216) 72 588 T`,
    ['some difficulties remain in the café'],
    [],
  ],
  [
    'a program with a picture',
    'currentfile /ASCII85Decode filter image\n9j(qo)^Bl(bird)D-\n(ink)F*2M~>\n(caption) show',
    ['caption'],
    ['bird', 'ink'],
  ],
  [
    'gnuplot',
    String.raw`/Title (hidden) def /p { (inside) show } def (Courier) findfont 5 70 M [ [(Courier) 100.0 0.0 true true 0 (Clock \(MHz\))] ] -3 MCshow`,
    ['clock mhz'],
    ['hidden', 'inside', 'courier'],
  ],
])('PostScript from %s is read without Ghostscript', async (_, program, present, absent) => {
  const document = await read(latin1(`%!PS-Adobe-3.0\n${program}\n`));
  expect(document).toMatchObject({ type: 'ps', reader: 'postscript', shortfall: 'partly-read' });
  expect(missing(document, [...present, ...absent])).toEqual(absent);
});
