// PostScript is a program, so its text is guessed from the strings that it shows (postscript/), and Ghostscript adds to
// that where it is installed. No library can be shipped in its place: Ghostscript's licence is the AGPL.
import { MAYBE_BREAK, type Body } from '../../model/document.js';
import { bufferOf } from '../bytes.js';
import type { Context, PartialExtraction } from '../context.js';
import { callsIn } from '../postscript/calls.js';
import { dvipsText } from '../postscript/dvips.js';
import { genericText } from '../postscript/generic.js';
import { ghostscriptText } from '../postscript/ghostscript.js';
import { groffText } from '../postscript/groff.js';
import { shortfallOf } from '../shortfall.js';
import { supplemented } from '../supplement.js';

const WITH_PREVIEW = 0xc6d3d0c5;

/** The program, without the preview picture or the printer commands that may wrap it. */
function programIn(bytes: Buffer): Buffer {
  if (bytes.length < 12 || bytes.readUInt32LE(0) !== WITH_PREVIEW)
    return bytes.subarray(Math.max(0, bytes.indexOf('%!')));
  return bytes.subarray(bytes.readUInt32LE(4)).subarray(0, bytes.readUInt32LE(8));
}

const isAscii85 = (code: number): boolean => (code >= 33 && code <= 117) || code === 122 || code === 10 || code === 13;

/** Pictures and fonts in ASCII85 are full of brackets, whose contents would pass for words. They end with `~>`. */
const withoutData = (source: string): string =>
  source
    .split('~>')
    .map((part, i, parts) => {
      let start = part.length;
      while (i < parts.length - 1 && start > 0 && isAscii85(part.charCodeAt(start - 1))) start--;
      return part.slice(0, start);
    })
    .join('\n');

/** An included figure brings its own prolog, so the first one names the producer. */
const producerOf = (source: string): string | undefined =>
  /TeXDict|grops/.exec(source.split('%%BeginDocument', 1)[0] ?? '')?.[0];

function shownBy(source: string, producer: string | undefined): string {
  const calls = callsIn(withoutData(source));
  if (producer) return producer === 'grops' ? groffText(calls) : dvipsText(calls);
  return genericText(
    calls,
    /FrameMaker|LaserWriter|MacEncoding|Macintosh/.test(source.slice(0, 20_000)) ? 'macintosh' : undefined,
  );
}

const BREAKS = new RegExp(`[\\s\\0-\\x1f${MAYBE_BREAK}]{2,}|[\\0-\\x09\\x0b-\\x1f]`, 'g');

/** A run of gaps as one: a line break if it has one, or else a space if it has one. */
function strongest(gap: string): string {
  if (gap.includes('\n')) return '\n';
  return gap.replaceAll(MAYBE_BREAK, '') ? ' ' : MAYBE_BREAK;
}

export async function read({ bytes }: Body, context: Context): Promise<PartialExtraction> {
  const program = programIn(bufferOf(bytes));
  const source = program.toString('latin1');
  const producer = producerOf(source);
  const own = shownBy(source, producer).replace(BREAKS, strongest).trim();
  const second = await ghostscriptText(program, context).catch(() => undefined);
  const text = second ? supplemented(own, second.text, producer ? 'letters' : 'words') : own;
  const reader = text === own ? 'postscript' : `postscript+${second?.reader}`;
  return {
    text,
    reader,
    ...shortfallOf('partly-read', 'PostScript is a program, and may show more text than was found'),
  };
}
