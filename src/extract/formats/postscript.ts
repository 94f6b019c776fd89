import { MAYBE_BREAK, type Body } from '../../model/document.js';
import { bufferOf } from '../bytes.js';
import type { Context, Result } from '../context.js';
import { callsIn } from '../postscript/calls.js';
import { dvipsText } from '../postscript/dvips.js';
import { genericText } from '../postscript/generic.js';
import { ghostscriptText } from '../postscript/ghostscript.js';
import { groffText } from '../postscript/groff.js';
import { lack } from '../shortfall.js';
import { supplemented } from '../supplement.js';

const WITH_PREVIEW = 0xc6d3d0c5;

/** The program, without the preview picture or the printer commands that may wrap it. */
function programIn(bytes: Buffer): Buffer {
  if (bytes.length < 12 || bytes.readUInt32LE(0) !== WITH_PREVIEW)
    return bytes.subarray(Math.max(0, bytes.indexOf('%!')));
  return bytes.subarray(bytes.readUInt32LE(4)).subarray(0, bytes.readUInt32LE(8));
}

function shownBy(source: string): string {
  const calls = callsIn(source);
  // An included figure brings its own prolog, so the first one names the producer.
  const producer = /TeXDict|grops/.exec(source.slice(0, source.indexOf('%%BeginDocument') >>> 0))?.[0];
  if (producer) return producer === 'grops' ? groffText(calls) : dvipsText(calls);
  return genericText(
    calls,
    /FrameMaker|LaserWriter|MacEncoding|Macintosh/.test(source.slice(0, 20_000)) ? 'macintosh' : undefined,
  );
}

const BREAKS = new RegExp(`[\\s\\0-\\x1f${MAYBE_BREAK}]{2,}|[\\0-\\x09\\x0b-\\x1f]`, 'g');
const strongest = (gap: string): string =>
  gap.includes('\n') ? '\n' : gap.replaceAll(MAYBE_BREAK, '') ? ' ' : MAYBE_BREAK;

export async function read({ bytes }: Body, { ocr }: Context): Promise<Result> {
  const program = programIn(bufferOf(bytes));
  const own = shownBy(program.toString('latin1')).replace(BREAKS, strongest).trim();
  const second = await ghostscriptText(program, ocr).catch(() => undefined);
  const text = second ? supplemented(own, second.text) : own;
  const reader = text === own ? 'postscript' : `postscript+${second?.reader}`;
  return { text, reader, ...lack('partly-read', 'PostScript is a program, and may show more text than was found') };
}
