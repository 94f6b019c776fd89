// Decides whether a reply is the document, or something that stands in its place. Some stand-ins show their own
// signs: bot checks (walls.ts), sign-in pages (sign-in.ts) and parked domains (parking.ts). A site's "not found" page
// and its catch-all redirect (soft-404.ts) are found by asking for made-up addresses (made-up.ts, addresses.ts), and
// comparing what they give with the reply (likeness.ts).
import type { VisitContext } from '../../fetch/fetcher.js';
import { failed, type Verdict } from '../../model/outcome.js';
import type { Loaded } from '../load.js';
import { isWebPage, MAX_NOTICE } from '../served.js';
import type { MadeUpAddresses } from './made-up.js';
import { isTitledNotFound, mentionsNotFound } from './not-found.js';
import { parkingAt } from './parking.js';
import { isGate, mayBeGate } from './sign-in.js';
import { catchAllVerdict, isEverywhere, soft404Verdict } from './soft-404.js';
import { mayBeWall } from './walls.js';

/** The verdict on a stand-in for the document at `asked`. A real document gets none. */
export async function standInVerdict(
  asked: string,
  loaded: Loaded & { kind: 'read' },
  madeUp: MadeUpAddresses,
  context: VisitContext,
): Promise<Verdict | undefined> {
  const { served } = loaded;
  const { document } = served;
  if (!isWebPage(document)) return catchAllVerdict(loaded, madeUp, context);

  const gate = failed('sign-in', 'a page that asks for a sign-in or for consent');
  if (isGate(served, asked) && !isTitledNotFound(document)) return gate;

  const parking = parkingAt(served, asked);
  if (parking && (parking.certain || (await isEverywhere(served, madeUp, context)))) {
    return failed('parked', parking.detail);
  }

  const absence = (await catchAllVerdict(loaded, madeUp, context)) ?? (await soft404Verdict(served, madeUp, context));
  if (absence?.outcome !== 'inaccessible' || mentionsNotFound(document.text.slice(0, MAX_NOTICE))) return absence;
  // What stands at every address, and does not say "not found", may only be in the way.
  if (mayBeWall(served)) return failed('bot-wall', 'every address gives a check for robots');
  return mayBeGate(served) ? gate : absence;
}
