import { wasRendered, type Extraction } from '../model/document.js';
import { failed, type Verdict } from '../model/outcome.js';
import { withoutLastWord, type Matcher } from '../query/match.js';

/** Tests what was read against the query. `cut` says why the body was not whole, where it was not. */
export function judge(
  matcher: Matcher,
  { text, type, reader, shortfall, shortfallDetail }: Extraction,
  urls: readonly string[],
  cut?: 'cut-off' | 'oversized',
): Verdict {
  const whole = !shortfall && !cut;
  const endsEarly = cut !== undefined || shortfall === 'damaged';
  const truth = matcher.test({ text: endsEarly ? withoutLastWord(text) : text, whole, type, urls });
  // With no query any text is a match, but a shell's menus are not the document's text.
  const isShell = shortfall === 'script-only' && !wasRendered(reader);
  if (isShell && !matcher.hasQuery) return { outcome: 'unknown', reason: shortfall, detail: shortfallDetail };
  // Only a document read in full is ever said not to match.
  if (truth === true || (truth === false && whole)) return { outcome: truth ? 'match' : 'no-match' };
  if (cut) return failed(cut);
  if (shortfall) return { outcome: 'unknown', reason: shortfall, detail: shortfallDetail };
  return failed('not-checked', 'site: cannot be tested on a local file');
}
