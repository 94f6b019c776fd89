// A scan of a large study spends most of its time in bringing rows into JavaScript. So SQLite packs a URL's rows into
// one string, with a line of JSON for each. A line is five ids and then a state. A study has few different states, so
// each is parsed only once.
import type { DocumentType } from '../../model/document.js';
import type { History, Observation, Round, UrlHistory } from '../../model/facts.js';
import { OUTCOMES, type Outcome } from '../../model/outcome.js';
import { parseStored, type Connection } from '../connection.js';

const PACKED =
  'group_concat(json_array(round, final, canonical, document, text, outcome, reason, type, sources, settled, ' +
  'survivor), char(10))';

const ONE = `SELECT (SELECT url FROM urls WHERE id = :id) AS url, ${PACKED} AS packed FROM observations WHERE url = :id`;
const ALL = `SELECT o.url, (SELECT url FROM urls WHERE id = o.url), ${PACKED}
             FROM observations o GROUP BY o.url ORDER BY o.url`;

/** An observation without ids. */
export type State = Observation & Partial<Record<'final' | 'canonical' | 'document' | 'text', undefined>>;

type PackedState = [Outcome, string | null, DocumentType | null, string, string | null, 1 | null];
type Id = number | undefined;

/** Is given each line of a packed history. `place` is that of its round. */
export type LineReader = (place: number, state: State, final: Id, canonical: Id, document: Id, text: Id) => void;

/** An imported table may give each row a reason of its own. */
const MOST_STATES = 100_000;
const ZERO = '0'.charCodeAt(0);
const COMMA = ','.charCodeAt(0);
const NULL = 'n'.charCodeAt(0);

/** All observations are made here, since V8 reads objects of one shape fastest. */
function withIds(state: State, final?: Id, canonical?: Id, document?: Id, text?: Id): Observation {
  const { outcome, reason, type, sources, settled, survivor } = state;
  return { outcome, reason, type, sources, settled, final, canonical, document, text, survivor };
}

/** V8 compares a constant far faster than an equal string that was made while it ran. */
export const withConstants = (state: State): State =>
  withIds({ ...state, outcome: OUTCOMES.find((outcome) => outcome === state.outcome) ?? state.outcome }) as State;

export const noHistory = (rounds: readonly Round[]): (Observation | undefined)[] => rounds.map(() => undefined);

export const observationOf = (state: State, final: Id, canonical: Id, document: Id, text: Id): Observation =>
  (final ?? canonical ?? document ?? text) === undefined ? state : withIds(state, final, canonical, document, text);

/** Reads the histories of URLs over some rounds. Equal states are, as a rule, one object. */
export class HistoryStore {
  private readonly places: ReadonlyMap<number, number>;
  private readonly states = new Map<string, State>();
  private position = 0;

  constructor(
    private readonly db: Connection,
    private readonly rounds: readonly Round[],
    private readonly sourceNames: ReadonlyMap<number, string>,
  ) {
    this.places = new Map(rounds.map(({ id }, place) => [id, place]));
  }

  of(id: number): UrlHistory {
    const { url, packed } = this.db.row(ONE, { id }) as { url: string; packed: string | null };
    return { id, url, history: this.unpack(packed ?? '') };
  }

  /** Every observed URL, in order of id. */
  *all(): Iterable<UrlHistory> {
    for (const [id, url, packed] of this.allPacked()) yield { id, url, history: this.unpack(packed) };
  }

  allPacked(): Iterable<[id: number, url: string, packed: string]> {
    return this.db.eachTuple(ALL);
  }

  parse(packed: string, use: LineReader): void {
    for (let start = 0; start < packed.length;) {
      const lineBreak = packed.indexOf('\n', start);
      const end = lineBreak < 0 ? packed.length : lineBreak;
      this.position = start + 1;
      start = end + 1;
      const place = this.places.get(this.nextId(packed) as number);
      if (place === undefined) continue;
      const final = this.nextId(packed);
      const canonical = this.nextId(packed);
      const document = this.nextId(packed);
      const text = this.nextId(packed);
      use(place, this.stateOf(packed.slice(this.position, end)), final, canonical, document, text);
    }
  }

  private unpack(packed: string): History {
    const history = noHistory(this.rounds);
    this.parse(packed, (place, state, final, canonical, document, text) => {
      history[place] = observationOf(state, final, canonical, document, text);
    });
    return history;
  }

  private nextId(packed: string): Id {
    if (packed.charCodeAt(this.position) === NULL) {
      this.position += 'null,'.length;
      return undefined;
    }
    let id = 0;
    let at = this.position;
    for (; at < packed.length && packed.charCodeAt(at) !== COMMA; at += 1) id = id * 10 + packed.charCodeAt(at) - ZERO;
    this.position = at + 1;
    return id;
  }

  private stateOf(packed: string): State {
    const known = this.states.get(packed);
    if (known !== undefined) return known;
    const [outcome, reason, type, sources, settled, survivor] = parseStored(`[${packed}`) as PackedState;
    const state = withConstants({
      outcome,
      reason: reason ?? undefined,
      type: type ?? undefined,
      sources: this.namesOf(sources),
      settled: settled === null ? undefined : this.namesOf(settled),
      survivor: survivor === null ? undefined : true,
    });
    if (this.states.size < MOST_STATES) this.states.set(packed, state);
    return state;
  }

  private namesOf(ids: string): string[] {
    return (parseStored(ids) as number[]).sort((a, b) => a - b).map((id) => this.sourceNames.get(id) ?? '');
  }
}
