// A round can be stored without any error and still deserve a look. The alert, `status` and `doctor` all say so, in
// these words, while a retry can still change it.
import type { ArchiveReader } from '../archive/reader.js';
import type { OutcomeChange } from '../archive/stores/observations.js';
import { isLive } from '../model/facts.js';
import { isLapse, isRead } from '../model/outcome.js';
import { PROVISIONAL_FOR } from '../rounds/collect/round.js';
import { isoDay } from '../system/clock.js';
import { counted } from '../system/printable.js';
import { sumOf } from '../system/sum.js';

export interface Concern {
  readonly kind: 'unread' | 'mass-lapse';
  readonly count: number;
  /** A few words, for an alert's subject. */
  readonly headline: string;
  readonly text: string;
}

const FEWEST_UNREAD = 3;
/** Of the URLs that the round before could read. */
const NEWLY_UNREAD_SHARE = 0.2;
/** Of all the round's URLs. Some are always unknown, because of robots.txt and bot checks. */
const UNREAD_SHARE = 0.5;
const FEWEST_LAPSES = 5;
/** Of the URLs that matched in the round before. */
const MASS_LAPSE_SHARE = 1 / 3;

function countOf(changes: readonly OutcomeChange[], test: (change: OutcomeChange) => boolean): number {
  return sumOf(changes.filter(test), ({ count }) => count);
}

function unread(changes: readonly OutcomeChange[], reason: string | undefined): Concern | undefined {
  const all = countOf(changes, () => true);
  const count = countOf(changes, ({ now }) => now === 'unknown');
  const readBefore = countOf(changes, ({ before }) => isRead(before));
  const newly = countOf(changes, ({ before, now }) => isRead(before) && now === 'unknown');
  const isSudden = newly >= Math.max(FEWEST_UNREAD, NEWLY_UNREAD_SHARE * readBefore);
  if (!isSudden && count < Math.max(FEWEST_UNREAD, UNREAD_SHARE * all)) return undefined;
  const headline = `${count.toLocaleString('en')} of ${counted(all, 'URL')} could not be read`;
  return { kind: 'unread', count, headline, text: `${headline}. The commonest reason is "${reason}".` };
}

function massLapse(changes: readonly OutcomeChange[]): Concern | undefined {
  const matchedBefore = countOf(changes, ({ before }) => before === 'match');
  const count = countOf(changes, ({ before, now }) => before === 'match' && isLapse(now));
  if (count < Math.max(FEWEST_LAPSES, MASS_LAPSE_SHARE * matchedBefore)) return undefined;
  const text =
    `${count.toLocaleString('en')} of the ${counted(matchedBefore, 'URL')} that matched in the round before have ` +
    'lapsed at once. Open a few of them, to see whether the fault was on our side.';
  return { kind: 'mass-lapse', count, headline: 'a sudden mass lapse', text };
}

/** What is doubtful about a topic's last round, as long as that round can be retried. */
export function concernsAbout(name: string, archive: ArchiveReader, now: number): Concern[] {
  const last = archive.rounds.at(-1);
  const sealedAt = (last?.closedAt ?? 0) + PROVISIONAL_FOR;
  if (!last || !isLive(last) || archive.openRound || now > sealedAt) return [];
  const changes = archive.countOutcomeChanges(last.id, archive.rounds.at(-2)?.id);
  const [reason] = Object.keys(archive.countUnknownReasons(last.id));
  const advice = `"topictrail retry ${name}" tries the failures again, until ${isoDay(sealedAt)} or the next round.`;
  return [unread(changes, reason), massLapse(changes)]
    .filter((concern) => concern !== undefined)
    .map((concern) => ({ ...concern, text: `In round ${last.label}, ${concern.text}\n${advice}` }));
}
