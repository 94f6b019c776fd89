import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { DAY } from '../system/duration.js';
import { CAP, SimulatedEngine, type Chances } from './engine.js';
import { seeded } from './random.js';
import { QUERY, SimulatedWeb } from './web.js';

const FIRST_YEAR = 2020;
/** The pages that are added in each year. */
const BIRTHS = [180, 70, 80, 90, 90, 110];
const SECTION_MOVES_IN = 2024;
const MENU_CHANGE = { year: 2025, otherPages: 110 };

/** A steady engine, one that purges its index in 2023, and a small one that grows. */
const ENGINES: Readonly<Record<string, (year: number) => Chances>> = {
  alder: () => ({ finds: 0.7, forgets: 0.06 }),
  birch: (year) => (year === 2023 ? { finds: 0.3, forgets: 0.5 } : { finds: 0.55, forgets: 0.12 }),
  cedar: (year) => ({ finds: 0.2 + 0.06 * (year - FIRST_YEAR), forgets: 0.1 }),
};

const hostOfEngine = (name: string): string => `${name}.search.example`;

export const DEMO_TOPIC = {
  description: 'Simulated data: every site, page and engine in this study is made up.',
  query: QUERY,
  sources: Object.keys(ENGINES).map((name) => ({
    name,
    type: 'searxng',
    url: `http://${hostOfEngine(name)}`,
    index: name,
    cap: CAP,
    requestsPerSecond: 1000,
  })),
  fetch: { hostDelay: '0s', secondAttempt: '0s', allowPrivate: true },
};

export interface Simulation {
  /** Everything is reached through this proxy, so that no name is looked up and nothing leaves the machine. */
  readonly proxy: string;
  /** Moves the web and the engines on by a year at each step. */
  years(): Iterable<{ readonly year: number; readonly date: number }>;
  close(): void;
}

export async function startSimulation(): Promise<Simulation> {
  const random = seeded(1);
  const web = new SimulatedWeb(random);
  const engines = Object.entries(ENGINES).map(([name, chancesIn]) => ({
    name,
    chancesIn,
    engine: new SimulatedEngine(random),
  }));

  const server = createServer((request, response) => {
    const engine = engines.find(({ name }) => hostOfEngine(name) === request.headers.host)?.engine;
    if (!engine) return void web.answer(request, response);
    const reply = engine.answer(new URL(request.url ?? '', 'http://localhost'));
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    proxy: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    *years() {
      for (const [age, births] of BIRTHS.entries()) {
        const year = FIRST_YEAR + age;
        const date = Date.UTC(year, 5, 1, 9);
        web.evolve(date, births);
        if (year === SECTION_MOVES_IN) web.moveSection();
        if (year === MENU_CHANGE.year) web.addToMenu(date - DAY, MENU_CHANGE.otherPages);
        for (const { engine, chancesIn } of engines) engine.recrawl(web.pages, chancesIn(year));
        yield { year, date };
      }
    },
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
