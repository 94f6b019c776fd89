import type { ArchiveWriter } from '../../../archive/writer.js';
import type { RoundWriter } from '../../../archive/round-writer.js';
import type { WarcImportStore } from '../../../archive/stores/warc-imports.js';
import { bufferOf, headerOf } from '../../../http/headers.js';
import type { HttpExchange } from '../../../model/http.js';
import type { Capture } from './captures.js';

/** What a crawler fetches only in order to show a page. */
const PART_OF_A_PAGE =
  /^(?:text\/css|\w+\/(?:x-)?(?:java|ecma)script|(?:audio|video|font)\/|application\/(?:x-)?(?:font|wasm))/i;

/** Copies another tool's captures into a round's evidence, so that the study does not depend on its files. */
export class Intake {
  first = Infinity;
  last = -Infinity;
  /** Captures of images, scripts and the like. */
  skipped = 0;
  /** Revisits whose original is in no imported file. */
  orphans = 0;

  constructor(
    private readonly archive: ArchiveWriter,
    private readonly imports: WarcImportStore,
    private readonly round: RoundWriter,
    private readonly readsImages: boolean,
  ) {}

  add({ exchange, isRevisit, names }: Capture): void {
    if (!this.isDocument(exchange)) {
      this.skipped += 1;
      return;
    }
    const { url, at, status, head } = exchange;
    this.first = Math.min(this.first, at);
    this.last = Math.max(this.last, at);
    this.imports.capture(this.archive.urls.add(url));
    if (isRevisit)
      return this.imports.postpone({ url, at, status, head: bufferOf(head), names: JSON.stringify(names) });
    const record = this.round.keep(exchange);
    if (status !== 304) this.imports.name(record, names);
  }

  /** Gives each revisit its original's body. One that has none is left without a record, and so stays unknown. */
  resolveRevisits(): void {
    for (const { url, at, status, head, names } of this.imports.postponed()) {
      const record = this.imports.named(JSON.parse(names) as string[]);
      const nothing = new Uint8Array();
      // A redirect or an error needs no body.
      const bare = status >= 300 && status !== 304 ? { status, head, body: nothing, request: nothing } : undefined;
      const original = record === undefined ? bare : this.archive.replay.exchange(record);
      const ownHead = status === 0 || status === 304 ? {} : { status, head };
      if (original) this.round.keep({ ...original, ...ownHead, url, at });
      else this.orphans += 1;
    }
  }

  private isDocument(exchange: HttpExchange): boolean {
    const type = headerOf(exchange, 'content-type') ?? '';
    const isPart = PART_OF_A_PAGE.test(type) || (!this.readsImages && /^image\//i.test(type));
    const isRobots = /^https?:\/\/[^/]+\/robots\.txt$/.test(exchange.url);
    return !(isPart || isRobots) || this.imports.isFollowed(exchange.url);
  }
}
