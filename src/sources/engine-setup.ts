import { costAt, type Cost } from '../model/search.js';
import type { Engine, EngineLimits } from './engine.js';

/** One source of a topic: an adapter, with all that the topic says of it. */
export interface EngineSetup {
  readonly engine: Engine;
  readonly url: string;
  readonly settings: unknown;
  /** The limits that the topic sets, which outrank the adapter's. */
  readonly limits: Partial<EngineLimits>;
  readonly budget: number;
  /** How long one request may take, if that is longer than usual. */
  readonly timeout?: number;
  readonly probes: boolean;
  readonly noiseFloor: boolean;
}

/** What requests cost at the list price. */
export const costOf = ({ engine: { price } }: EngineSetup, requests: number): Cost | undefined =>
  price && costAt(price, requests);
