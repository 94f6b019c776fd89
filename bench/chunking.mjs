// What it costs to read every result from behind a cap: [RESULTS=n] [SEEDS=n] node bench/chunking.mjs [SCENARIO...]
import { parseQuery } from '../dist/query/parse.js';
import { createSource } from '../dist/sources/catalog.js';
import { TERM, corpus, indexOf, simulatedEngine, simulatedStudy } from '../test/support/simulated-search.mjs';

const SEEDS = Number(process.env.SEEDS ?? 2);
const RESULTS = Number(process.env.RESULTS ?? 6000);

function oneSecondPerHost() {
  const queued = new Map();
  return (url) => {
    const { host } = new URL(url);
    queued.set(host, (queued.get(host) ?? 0) + 1000);
    return queued.get(host);
  };
}

const SCENARIOS = {
  plain: () => ({}),
  'cap-100': () => ({ engine: { cap: 100, pageSize: 10 } }),
  'no-end-flag': () => ({ engine: { cap: 100, pageSize: 10, flagsEnd: false } }),
  'cap-1000': () => ({ engine: { cap: 1000, pageSize: 40, flagsEnd: false } }),
  'one-page': () => ({ engine: { cap: 100, pageSize: 100 } }),
  languages: () => ({ corpus: { languages: ['latin', 'cyrillic', 'greek'] } }),
  stemming: () => ({ corpus: { inflected: 0.4 }, index: { stem: (word) => word.replace(/x$/, '') } }),
  'other-copy': () => ({
    index: { copyOf: ({ words }) => words.filter((word, i) => word === TERM || i < words.length * 0.7) },
  }),
  'slow-downloads': () => ({ study: { download: oneSecondPerHost() } }),
  'no-downloads': () => ({ offline: true }),
};

async function measure(scenario, seed) {
  const web = corpus({ seed, sites: 200, ...scenario.corpus });
  const engine = simulatedEngine(scenario.engine);
  const source = createSource({ type: 'simulated' }, { dir: '.', engines: [engine] });
  const study = simulatedStudy(source, parseQuery(TERM), scenario.study);
  const rounds = [];
  let documents = web.grow(RESULTS);
  for (let round = 0; round < 2; round += 1) {
    if (!scenario.offline) study.publish(documents);
    engine.search = indexOf(documents, scenario.index);
    const before = process.cpuUsage();
    const { requests, returned, problem } = await study.round();
    const floor = Math.ceil(documents.length / engine.limits.pageSize);
    rounds.push({
      cost: requests / floor,
      recall: returned.size / documents.length,
      cpu: process.cpuUsage(before).user / 1e6,
      problem,
    });
    documents = [...documents.filter(() => web.next() < 0.9), ...web.grow(RESULTS / 8)];
  }
  return rounds;
}

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SCENARIOS);
for (const name of chosen) {
  const runs = [];
  for (let seed = 1; seed <= SEEDS; seed += 1) runs.push(await measure(SCENARIOS[name](), seed));
  const figures = [0, 1].map((round) => {
    const all = runs.map((rounds) => rounds[round]);
    const mean = (key) => all.reduce((sum, run) => sum + run[key], 0) / all.length;
    const problems = [...new Set(all.flatMap(({ problem }) => problem ?? []))].join(' ');
    return `${mean('cost').toFixed(3)}x the floor, ${(100 * mean('recall')).toFixed(2)}% found, ${mean('cpu').toFixed(1)} s CPU ${problems}`.trim();
  });
  console.log(`${name.padEnd(15)} first: ${figures[0]}; next: ${figures[1]}`);
}
