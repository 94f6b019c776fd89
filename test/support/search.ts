import { parseQuery } from '../../src/query/parse.js';
import { createSource } from '../../src/sources/catalog.js';
import { TERM, corpus, indexOf, simulatedEngine, simulatedStudy } from './simulated-search.mjs';

export interface Scenario {
  size?: number;
  query?: string;
  corpus?: object;
  engine?: object;
  index?: object;
  source?: object;
  study?: object;
  /** No document can be downloaded. */
  offline?: boolean;
  prepare?: (documents: any[]) => void;
}

/** A topic on one simulated engine that holds `size` documents. */
export function scenario({ size = 600, query = TERM, ...options }: Scenario = {}) {
  const web = corpus({ seed: Number(process.env.SEED ?? 1), sites: 20, longest: 300, ...options.corpus });
  const engine = simulatedEngine(options.engine);
  const sourceWith = (keys: object = {}) =>
    createSource({ type: 'simulated', ...options.source, ...keys } as any, { dir: '.', engines: [engine] });
  const study = simulatedStudy(sourceWith(), parseQuery(query), options.study);
  const documents: any[] = web.grow(size);
  options.prepare?.(documents);
  function index(held: any[]) {
    if (!options.offline) study.publish(held);
    engine.search = indexOf(held, options.index);
  }
  index(documents);
  function round(given?: object) {
    Object.assign(engine, { requests: 0, queries: [] });
    return study.round(given);
  }
  return { web, engine, study, documents, index, round, sourceWith };
}

export const urlsOf = (documents: { url: string }[]) => new Set(documents.map(({ url }) => url));
