import { typeNamed } from '../../model/document.js';
import type { Reason } from '../../model/outcome.js';
import { counted } from '../../system/printable.js';

/** The page is not there, so it has no links. */
// prettier-ignore
const GONE: ReadonlySet<string> = new Set<Reason>([
  'not-found', 'gone', 'client-error', 'soft-404', 'catch-all-redirect', 'parked', 'redirect-loop', 'other-scheme',
]);

/** The page is closed to us, and will be tomorrow too. */
// prettier-ignore
const CLOSED: ReadonlySet<string> = new Set<Reason>([
  'robots', 'forbidden', 'sign-in', 'private-address', 'oversized', 'empty', 'script-only',
]);

function mayBeHtml(url: string): boolean {
  const [, extension = ''] = /\.(\w+)$/.exec(new URL(url).pathname) ?? [];
  return (typeNamed(extension) ?? 'html') === 'html';
}

/**
 * Whether a failure may have hidden links that other rounds follow, so that pages behind it would look forgotten. A
 * part of a site that was always closed hides the same pages from every round.
 */
export function hidesLinks(url: string, failure: string, wasEverRead: () => boolean): boolean {
  if (GONE.has(failure) || !mayBeHtml(url)) return false;
  return !CLOSED.has(failure) || wasEverRead();
}

/** What kept a crawl from its end, in a few sentences however often it happened. */
export class Problems {
  private readonly kinds = new Map<string, { first: string; count: number }>();

  /** `kind` begins a sentence that a list of examples ends. */
  add(kind: string, example: string): void {
    const { first = example, count = 0 } = this.kinds.get(kind) ?? {};
    this.kinds.set(kind, { first, count: count + 1 });
  }

  describe(): string | undefined {
    const sentences = [...this.kinds].map(
      ([kind, { first, count }]) => `${kind} ${first}${count > 1 ? ` and ${counted(count - 1, 'other')}` : ''}.`,
    );
    return sentences.join(' ') || undefined;
  }
}
