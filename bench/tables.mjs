// The tables and the drift report of a large study: three engines, and one URL in twenty redirecting to another.
import { join } from 'node:path';
import { ArchiveWriter } from '../dist/archive/writer.js';
import { seeded } from '../dist/demo/random.js';
import { systemClock } from '../dist/system/clock.js';
import { topictrail, watching } from './support/measure.mjs';

const ENGINES = { alpha: 0.7, beta: 0.5, gamma: 0.3 };
const OUTCOMES = [...Array(16).fill('match'), 'no-match', 'inaccessible', 'inaccessible', 'unknown'];
const REASONS = { inaccessible: 'not-found', unknown: 'bot-wall' };

/** Every URL is in every round, which is the worst case. */
function writeStudy(dir, urlCount, roundCount) {
  const random = seeded(1);
  const archive = ArchiveWriter.open(join(dir, 'archive', 't'), systemClock);
  archive.commit(() => {
    const rounds = Array.from({ length: roundCount }, (_, n) => {
      const date = Date.UTC(2010 + n, 0, 1);
      const round = archive.startRound({
        label: String(2010 + n),
        date,
        origin: 'table',
        topic: { query: 'vacuum' },
      });
      for (const source of Object.keys(ENGINES)) {
        const profile = { kind: 'engine', vendor: 'imported', index: source, scope: 'web' };
        round.saveSearch({ source, profile, finished: true, requests: 0 });
      }
      round.close(date);
      return round;
    });
    const engines = Object.entries(ENGINES).map(([name, share]) => [archive.sourceId(name), share]);
    for (let n = 0; n < urlCount; n += 1) {
      const site = Math.floor((random.next() ** 3 * urlCount) / 10);
      const url = archive.urls.add(
        `https://www.site${site}.${['com', 'org', 'edu', 'ac.uk'][site % 4]}/papers/${n}.html`,
      );
      const type = random.chance(0.85) ? 'html' : 'pdf';
      for (const round of rounds) {
        const outcome = OUTCOMES[random.below(OUTCOMES.length)];
        const reason = REASONS[outcome];
        const sources = engines.filter(([, share]) => random.chance(share)).map(([id]) => id);
        const read = !reason && { type, final: n % 20 === 1 ? url - 1 : undefined };
        round.recordRow(url, { outcome, reason, sources, settled: [], ...read });
      }
    }
  });
  archive.close();
}

const COMMANDS = ['export t cohorts', 'export t drift', 'report t', 'report t --format html --out report.html'];

for (const size of (process.env.STUDIES ?? '36000x7,1000000x12').split(',')) {
  const [urlCount, roundCount] = size.split('x').map(Number);
  const dir = watching([], 'vacuum');
  writeStudy(dir, urlCount, roundCount);
  const rows = {};
  for (const command of COMMANDS) {
    const { seconds, cpu, megabytes } = await topictrail(dir, command.split(' '), { keepOutput: false });
    rows[command] = {
      seconds: Number(seconds.toFixed(2)),
      'CPU-seconds': Number(cpu.toFixed(2)),
      'peak MB': Math.round(megabytes),
    };
  }
  console.log(`${urlCount} URLs over ${roundCount} rounds`);
  console.table(rows);
}
