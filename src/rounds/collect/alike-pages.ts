// A portal or a filter gives one page at every address. This file recognises that page when it comes again.
import { LRUCache } from 'lru-cache';
import type { QueuedAttempt } from '../../archive/stores/queue.js';
import { decodeBody } from '../../http/decode.js';
import type { Extraction } from '../../model/document.js';
import type { Visit } from '../../model/visit.js';
import { digestOf } from '../../system/digest.js';

/** Longer texts are not compared. They are nearly always documents, and comparing them would slow every round. */
const LONGEST_COMPARED = 8000;
const MOST_BODY_BYTES = 64 * 1024;
const REMEMBERED_TEXTS = 20_000;

/** Addresses, times and reference numbers, which such a page often fills in for each request. */
const VARYING_WORDS = /(?<![!-~])[!-~]*?(?:[\d/=%@]|\.\w)[!-~]*/g;
const TAGS = /<[^<>]*>/g;

const digestOfWording = (text: string): string => digestOf(text.replace(VARYING_WORDS, ''));

/** The same for two visits that ended alike, whether in a page, a redirect, an error page or no reply at all. */
export async function signatureOf({ verdict, reply }: Visit): Promise<string> {
  if (!reply) return digestOfWording(`${verdict.reason} ${verdict.detail}`);
  const { bytes } = await decodeBody(reply, MOST_BODY_BYTES);
  return `${reply.status} ${digestOfWording(Buffer.from(bytes).toString('latin1').replace(TAGS, ' '))}`;
}

/** The URLs that gave one text in this round. */
export interface AlikePages {
  readonly textLength: number;
  readonly sites: Set<string>;
  /** The URLs' ids. */
  readonly urls: Set<number>;
  /** The digests of what they gave before. True mirrors have only one between them. */
  readonly earlierBodies: Set<string>;
  /** Those that were stored before there was a reason to doubt them. */
  readonly undoubted: QueuedAttempt[];
}

export class AlikePagesIndex {
  private readonly groups = new LRUCache<string, AlikePages>({ max: REMEMBERED_TEXTS });

  /** The group for a document's text, which is empty at first. There is none for a document that no portal gives. */
  groupOf({ type, title = '', text }: Extraction): AlikePages | undefined {
    if ((type !== 'html' && type !== 'text') || text.length > LONGEST_COMPARED) return undefined;
    const key = digestOfWording(`${title}\n${text}`);
    const known = this.groups.get(key);
    if (known) return known;
    const group: AlikePages = {
      textLength: text.length,
      sites: new Set(),
      urls: new Set(),
      earlierBodies: new Set(),
      undoubted: [],
    };
    this.groups.set(key, group);
    return group;
  }
}
