// yauzl reads the directory, and we unpack the members ourselves. That lets us rescue members from a file that is cut
// short, which yauzl refuses to open, and stop a file that unpacks to far more than it claims.
import { crc32, inflateRawSync } from 'node:zlib';
import yauzl from 'yauzl';
import type { Shortfall } from '../../model/document.js';
import { sumOf } from '../../system/sum.js';
import { decodeText } from '../charset.js';
import type { Budget } from '../context.js';
import { Unreadable, shortfallOf, shortfallFrom } from '../shortfall.js';
import { inflate, spend } from './inflate.js';

interface Member {
  /** Where its local header is. */
  readonly offset: number;
  readonly packedSize: number;
  readonly size: number;
  readonly crc?: number;
}

const LOCAL_HEADER = 'PK\x03\x04';
const STORED = 0;
const DEFLATED = 8;
const ENCRYPTED = 1;
const SIZES_FOLLOW = 8;

async function directoryOf(bytes: Buffer): Promise<Map<string, Member>> {
  const members = new Map<string, Member>();
  const file = await yauzl.fromBufferPromise(bytes, { decodeStrings: false, validateEntrySizes: false });
  for await (const entry of file.eachEntry()) {
    const name = entry.fileNameRaw.toString().replaceAll('\\', '/');
    // A name may occur twice, and neither file may hide the other.
    members.set(members.has(name) ? `${members.size}/${name}` : name, {
      offset: entry.relativeOffsetOfLocalHeader,
      packedSize: entry.compressedSize,
      size: entry.uncompressedSize,
      crc: entry.crc32,
    });
  }
  return members;
}

/** A file that is cut short has lost its directory, but each member still has a header of its own. */
function salvage(bytes: Buffer): Map<string, Member> {
  const members = new Map<string, Member>();
  for (let at = bytes.indexOf(LOCAL_HEADER); at >= 0 && at + 30 < bytes.length;) {
    const packedSize = bytes.readUInt16LE(at + 6) & SIZES_FOLLOW ? undefined : bytes.readUInt32LE(at + 18);
    const name = bytes.toString('utf8', at + 30, at + 30 + bytes.readUInt16LE(at + 26));
    members.set(name, { offset: at, packedSize: packedSize ?? bytes.length, size: 0 });
    at = bytes.indexOf(LOCAL_HEADER, at + 30 + (packedSize ?? 0));
  }
  return members;
}

const inOrder = new Intl.Collator('en', { numeric: true }).compare;

/** A zip file in memory. A member that cannot be read is empty, and `shortfall` then says why. */
export class Zip {
  private constructor(
    readonly bytes: Buffer,
    private readonly members: ReadonlyMap<string, Member>,
    private readonly budget: Budget,
    public shortfall?: Shortfall,
  ) {}

  static async open(bytes: Buffer, budget: Budget): Promise<Zip> {
    try {
      return new Zip(bytes, await directoryOf(bytes), budget);
    } catch {
      return new Zip(bytes, salvage(bytes), budget, shortfallOf('damaged', 'its zip directory cannot be read'));
    }
  }

  has(name: string): boolean {
    return this.members.has(name);
  }

  /** The files whose names fit, with slide2 before slide10. */
  names(pattern = /[^/]$/): string[] {
    return [...this.members.keys()].filter((name) => pattern.test(name)).sort(inOrder);
  }

  /** The size that some members claim to unpack to. */
  size(pattern: RegExp): number {
    return sumOf(this.names(pattern), (name) => this.members.get(name)?.size ?? 0);
  }

  read(name: string): Buffer {
    try {
      return this.unpack(name);
    } catch (error) {
      this.shortfall ??= shortfallFrom(error);
      return Buffer.alloc(0);
    }
  }

  /** An XML part. */
  text(name: string): string {
    return decodeText(this.read(name)).text;
  }

  private unpack(name: string): Buffer {
    const member = this.members.get(name);
    if (!member) throw new Error(`${name} is missing`);
    const header = this.bytes.subarray(member.offset);
    if (header.toString('latin1', 0, 4) !== LOCAL_HEADER) throw new Error(`${name} is not where it should be`);
    if (header.readUInt16LE(6) & ENCRYPTED) throw new Unreadable('encrypted');
    const method = header.readUInt16LE(8);
    if (method !== STORED && method !== DEFLATED) throw new Unreadable('unsupported-type', `zip method ${method}`);
    const start = 30 + header.readUInt16LE(26) + header.readUInt16LE(28);
    const packed = header.subarray(start, start + member.packedSize);
    if (method === STORED) spend(this.budget, packed.length);
    const bytes =
      method === STORED || packed.length === 0 ? packed : inflate(inflateRawSync, packed, this.budget).bytes;
    if (member.crc !== undefined && crc32(bytes) !== member.crc)
      this.shortfall ??= shortfallOf('damaged', `${name} fails its checksum`);
    return bytes;
  }
}
