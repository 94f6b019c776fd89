import type { Cost } from '../../model/search.js';
import type { PreparedEngine } from '../client/prepared-engine.js';
import type { Preview, PreviewContext, SearchContext } from '../source.js';

/** One way of taking a sample. Its functions throw a `Halt` where the engine fails. */
export interface Sampler {
  /** Goes on from what the log holds. */
  search(engine: PreparedEngine, context: SearchContext): Promise<void>;
  preview(engine: PreparedEngine, context: PreviewContext): Promise<Omit<Preview, 'requests'>>;
  cost(requests: number, context: SearchContext): Cost | undefined;
}
