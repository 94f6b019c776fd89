// The histories of some URLs, in a few bytes for each observation. In this form they are cheap to send to another
// thread, and all of a large study's can be held until its digest is made.
import type { Round, UrlHistory } from '../model/facts.js';
import { noHistory, observationOf, withConstants, type LineReader, type State } from './stores/histories.js';

/** Seven bits of a number go in each byte, lowest first. The eighth says that another byte follows. */
const MORE = 128;
const MOST_BYTES_IN_A_LINE = 6 * 8;

/** All that is needed to read a batch's observations. */
export interface PackedLines {
  readonly states: readonly State[];
  /**
   * For each observation: the place of its round, and twice the place of its state. If it has ids, that is one more,
   * and the four ids follow, with 0 for none.
   */
  readonly bytes: Uint8Array;
  /** For each URL, where its bytes end. */
  readonly ends: Uint32Array;
}

export interface PackedBatch extends PackedLines {
  readonly ids: readonly number[];
  /** As JSON, which crosses to another thread sooner than the strings do. */
  readonly urls: string;
}

export class BatchWriter {
  private ids: number[] = [];
  private urls: string[] = [];
  private ends: number[] = [];
  private states = new Map<State, number>();
  private readonly bytes: Uint8Array;
  private length = 0;

  constructor(mostLines: number) {
    this.bytes = new Uint8Array(mostLines * MOST_BYTES_IN_A_LINE);
  }

  get urlCount(): number {
    return this.ids.length;
  }

  /** Takes an observation of the URL that `endUrl` names next. */
  readonly add: LineReader = (t, state, final = 0, canonical = 0, document = 0, text = 0) => {
    let place = this.states.get(state);
    if (place === undefined) this.states.set(state, (place = this.states.size));
    const hasIds = final + canonical + document + text > 0;
    this.put(t);
    this.put(2 * place + Number(hasIds));
    if (hasIds) for (const id of [final, canonical, document, text]) this.put(id);
  };

  endUrl(id: number, url: string): void {
    this.ids.push(id);
    this.urls.push(url);
    this.ends.push(this.length);
  }

  /** Gives what was written, and starts again. */
  take(): PackedBatch {
    const batch = {
      ids: this.ids,
      urls: JSON.stringify(this.urls),
      states: [...this.states.keys()],
      bytes: this.bytes.slice(0, this.length),
      ends: new Uint32Array(this.ends),
    };
    [this.ids, this.urls, this.ends, this.states, this.length] = [[], [], [], new Map(), 0];
    return batch;
  }

  private put(number: number): void {
    for (; number >= MORE; number = Math.floor(number / MORE)) this.bytes[this.length++] = MORE + (number % MORE);
    this.bytes[this.length++] = number;
  }
}

/** Gives `use` each observation of the URL at this place in a batch. */
export function readLines({ states, bytes, ends }: PackedLines, place: number, use: LineReader): void {
  let at = place === 0 ? 0 : (ends[place - 1] as number);
  function next(): number {
    let number = 0;
    for (let unit = 1; ; unit *= MORE) {
      const byte = bytes[at++] as number;
      if (byte < MORE) return number + byte * unit;
      number += (byte - MORE) * unit;
    }
  }
  for (const end = ends[place] as number; at < end;) {
    const t = next();
    const mark = next();
    const state = states[mark >> 1] as State;
    if (mark & 1) use(t, state, next() || undefined, next() || undefined, next() || undefined, next() || undefined);
    else use(t, state, undefined, undefined, undefined, undefined);
  }
}

export function* historiesIn(batch: PackedBatch, rounds: readonly Round[]): Generator<UrlHistory> {
  const lines = { ...batch, states: batch.states.map(withConstants) };
  let history = noHistory(rounds);
  const use: LineReader = (t, state, final, canonical, document, text) => {
    history[t] = observationOf(state, final, canonical, document, text);
  };
  for (const [place, url] of (JSON.parse(batch.urls) as string[]).entries()) {
    readLines(lines, place, use);
    yield { id: batch.ids[place] as number, url, history };
    history = noHistory(rounds);
  }
}
