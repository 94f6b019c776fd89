// A tar file is a list of 512-byte headers, each followed by its file. We walk it ourselves, so that every member
// counts against the budget, and so that a file that is cut short is reported as such.
import type { Body } from '../../model/document.js';
import { bufferOf } from '../bytes.js';
import { spend } from '../containers/inflate.js';
import { readMembers, type ArchiveMember } from '../containers/members.js';
import type { Context, PartialExtraction } from '../context.js';
import { shortfallOf } from '../shortfall.js';

const BLOCK = 512;

export async function read(body: Body, context: Context): Promise<PartialExtraction> {
  const bytes = bufferOf(body.bytes);
  const members: ArchiveMember[] = [];
  let at = 0;
  while (at + BLOCK <= bytes.length && bytes[at] !== 0) {
    const field = (start: number, length: number): string =>
      bytes.toString('utf8', at + start, at + start + length).replace(/\0[^]*/, '');
    const size = Number.parseInt(field(124, 12), 8);
    if (!(size >= 0)) break;
    const content = bytes.subarray(at + BLOCK, at + BLOCK + size);
    spend(context.budget, 0);
    if (/^[07]?$/.test(field(156, 1))) members.push({ name: field(0, 100), read: () => content });
    at += BLOCK * (1 + Math.ceil(size / BLOCK));
  }
  const ended = at < bytes.length && bytes.subarray(at).every((byte) => byte === 0);
  return {
    ...(await readMembers('tar', members, context)),
    ...(ended ? {} : shortfallOf('damaged', 'the file ends early')),
  };
}
