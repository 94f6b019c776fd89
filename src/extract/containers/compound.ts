import CFB from 'cfb';
import type { Shortfall } from '../../model/document.js';
import { bufferOf } from '../bytes.js';
import { shortfallOf } from '../shortfall.js';

const STREAM = 2;

/** A folder of Microsoft's compound file, the container of the old Office formats. */
export class Storage {
  private constructor(
    private readonly streams: ReadonlyMap<string, CFB.CFB$Entry>,
    /** Set once a stream proves shorter than it should be. */
    public shortfall?: Shortfall,
  ) {}

  static open(bytes: Uint8Array): Storage {
    const { FullPaths, FileIndex } = CFB.parse(bufferOf(bytes));
    const root = FullPaths[0]?.length ?? 0;
    const named = FileIndex.map((entry, i) => [FullPaths[i]?.slice(root).toLowerCase() ?? '', entry] as const);
    return new Storage(new Map(named.filter(([, entry]) => Number(entry.type) === STREAM)));
  }

  has(name: string): boolean {
    return this.streams.has(name.toLowerCase());
  }

  stream(name: string): Buffer {
    const entry = this.streams.get(name.toLowerCase());
    if (!entry) throw new Error(`its ${name} stream is missing`);
    const bytes = Buffer.from(entry.content ?? []);
    if (bytes.length < entry.size) this.shortfall ??= shortfallOf('damaged', 'the file ends early');
    return bytes;
  }

  /** The objects that a Word or Excel file embeds, each as a file of its own. */
  embedded(): Uint8Array[] {
    const objects = new Map<string, CFB.CFB$Container>();
    for (const [path, { content }] of this.streams) {
      const [, folder, name] = /^(objectpool\/[^/]+|mbd[\da-f]+)\/(.+)$/.exec(path) ?? [];
      if (!folder || !name) continue;
      if (!objects.has(folder)) objects.set(folder, CFB.utils.cfb_new());
      CFB.utils.cfb_add(objects.get(folder) as CFB.CFB$Container, name, content ?? [], { unsafe: true });
    }
    return Array.from(objects.values(), (object) => CFB.write(object, { type: 'buffer' }) as Uint8Array);
  }
}
