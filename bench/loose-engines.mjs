// How well, and for how many requests, loose engines are measured: [SEEDS=n] node bench/loose-engines.mjs [WORD...]
import { forgettingEstimateOf } from '../dist/model/measurement.js';
import { parseQuery } from '../dist/query/parse.js';
import { createSource } from '../dist/sources/catalog.js';
import { LOOSE_ENGINES, twoRounds } from '../test/support/loose-engines.mjs';

const SEEDS = Number(process.env.SEEDS ?? 2);
const FIRST_SEED = Number(process.env.SEED ?? 1);
const words = process.argv.slice(2);
const percent = (share) => (share === undefined ? '?' : (100 * share).toFixed(1));

function describe({ requests, trueReach, measured, problem, chunks }) {
  const spentOn = (purpose) => chunks.reduce((sum, it) => sum + (it.purpose === purpose ? it.requests : 0), 0);
  const spent = `${requests} (reach ${spentOn('reach')}, probes ${spentOn('probe')})`;
  const reach = `found ${percent(trueReach)} says ${percent(measured.reach?.estimate)}`;
  return [spent, reach, measured.behaviours.join(), problem?.slice(0, 50)].filter(Boolean).join(' ');
}

for (const [name, behaviour] of Object.entries(LOOSE_ENGINES)) {
  if (words.length > 0 && !words.some((word) => name.includes(word))) continue;
  console.log(name);
  for (let seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed += 1) {
    const result = await twoRounds(behaviour, { seed, createSource, parseQuery });
    const { rounds, former, dropped, forgotten, falselyForgotten, unknown } = result;
    const rate = forgettingEstimateOf({ could: former, did: forgotten, inDoubt: unknown }, rounds[1].measured);
    const verdicts = `forgotten ${forgotten} of ${dropped}, ${falselyForgotten} falsely`;
    const estimate = `rate ${percent(dropped / former)} in ${percent(rate?.low)} to ${percent(rate?.high)}`;
    console.log(`  ${rounds.map(describe).join(' | ')} | ${verdicts}; ${estimate}`);
  }
}
