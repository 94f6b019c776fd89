import type { DocumentType } from '../../model/document.js';
import type { History, Observation, Round } from '../../model/facts.js';
import type { Outcome } from '../../model/outcome.js';
import { parseStored } from '../connection.js';

type Id = number | null;
type Packed = [number, Outcome, string | null, DocumentType | null, string, string | null, Id, Id, Id, Id, 1 | null];

/** SQL that packs a URL's rows into one JSON value, which is far cheaper to cross into JavaScript than the rows. */
export const PACKED_HISTORY =
  'json_group_array(json_array(round, outcome, reason, type, sources, settled, final, canonical, document, ' +
  'text, survivor))';

/** Returns the function that unpacks `PACKED_HISTORY` into an observation for each of these rounds. */
export function historyUnpacker(
  rounds: readonly Round[],
  sourceNames: ReadonlyMap<number, string>,
): (packed: string) => History {
  const places = new Map(rounds.map(({ id }, place) => [id, place]));
  const lists = new Map<string, readonly string[]>();

  function namesOf(ids: string): readonly string[] {
    let names = lists.get(ids);
    if (!names) {
      names = (parseStored(ids) as number[]).sort((a, b) => a - b).map((id) => sourceNames.get(id) ?? '');
      lists.set(ids, names);
    }
    return names;
  }

  return (packed) => {
    const history = rounds.map((): Observation | undefined => undefined);
    for (const row of parseStored(packed) as Packed[]) {
      const place = places.get(row[0]);
      if (place === undefined) continue;
      history[place] = {
        outcome: row[1],
        reason: row[2] ?? undefined,
        type: row[3] ?? undefined,
        sources: namesOf(row[4]),
        settled: row[5] === null ? undefined : namesOf(row[5]),
        final: row[6] ?? undefined,
        canonical: row[7] ?? undefined,
        document: row[8] ?? undefined,
        text: row[9] ?? undefined,
        survivor: row[10] === null ? undefined : true,
      };
    }
    return history;
  };
}
