import type { Extraction } from '../model/document.js';
import { failed, type Verdict } from '../model/outcome.js';
import type { Matcher } from '../query/match.js';

/** The text without its last word, which may be the first half of another. */
function withoutLastWord(text: string): string {
  const tail = text.slice(-200);
  return text.slice(0, text.length - tail.length) + tail.replace(/[\p{L}\p{N}\p{M}]+\s*$/u, '');
}

/** Tests what was read against the query. `cut` says why the body was not whole, where it was not. */
export function judge(
  matcher: Matcher,
  { text, type, shortfall, shortfallDetail }: Extraction,
  urls: readonly string[],
  cut?: 'cut-off' | 'oversized',
): Verdict {
  const whole = !shortfall && !cut;
  const endsEarly = cut !== undefined || shortfall === 'damaged';
  const truth = matcher.test({ text: endsEarly ? withoutLastWord(text) : text, whole, type, urls });
  // Only a document read in full is ever said not to match.
  if (truth === true || (truth === false && whole)) return { outcome: truth ? 'match' : 'no-match' };
  if (cut) return failed(cut);
  if (shortfall) return { outcome: 'unknown', reason: shortfall, detail: shortfallDetail };
  return failed('not-checked', 'site: cannot be tested on a local file');
}
