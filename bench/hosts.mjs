// 2,000 hosts that answer in 200 ms, at the default politeness, against the least time that politeness or the CPU allows.
import { loopbackWeb } from './support/hosts.mjs';
import { round, watching } from './support/measure.mjs';

const [HOSTS, LATENCY, PAUSE] = [2000, 0.2, 1];

const rows = {};
for (const perHost of [2, 10]) {
  const web = await loopbackWeb({ hosts: HOSTS, pages: HOSTS * perHost, latency: LATENCY * 1000 });
  const { seconds, cpu, megabytes } = await round(watching(web.urls, 'vacuum', {}), web.urls);
  // Each host is also asked for its robots.txt, and for one made-up address.
  const requests = web.requests / HOSTS;
  const politeness = requests * LATENCY + (requests - 1) * PAUSE;
  rows[`${perHost} pages a host`] = {
    'requests a host': Number(requests.toFixed(2)),
    seconds: Number(seconds.toFixed(1)),
    'politeness allows': Number(politeness.toFixed(1)),
    'CPU allows': Number(cpu.toFixed(1)),
    within: `${(seconds / Math.max(politeness, cpu)).toFixed(2)}x`,
    'peak MB': Math.round(megabytes),
  };
}
console.table(rows);
