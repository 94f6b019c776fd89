// Throughput with 1, 2 and 4 workers, and what each process spends on a page. Needs redis-server, and Linux for its
// many loopback addresses. After a build: node bench/workers.mjs [scaling] [cost] [takeover]
import { fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { cpus, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Redis } from 'ioredis';
import { redisDispatcher, runWorker } from '../dist/cluster/cluster.js';
import { runRound } from '../dist/rounds/collect/round.js';
import { workspaceAt } from '../dist/workspace/workspace.js';

/** In a child process: plays a role, and says what it has used since it was ready. */
async function play({ role, dir, redis, slots }) {
  const workspace = workspaceAt(dir, { env: {} });
  let since;
  function tell(more) {
    const { user, system } = process.cpuUsage(since);
    process.send({ cpu: (user + system) / 1000, memory: process.resourceUsage().maxRSS / 1000, ...more });
  }
  if (role === 'worker') {
    process.on('message', () => tell());
    const onMessage = () => (since ??= (process.send('ready'), process.cpuUsage()));
    return runWorker(workspace, { redis, hosts: slots, onMessage });
  }
  const dispatcher = await redisDispatcher(workspace, { redis });
  const warnings = [];
  const onProgress = ({ kind, message }) => kind === 'warning' && warnings.push({ message, at: Date.now() });
  const start = performance.now();
  since = process.cpuUsage();
  const { outcomes } = await runRound(workspace, 'bench', { dispatcher, onProgress });
  tell({ seconds: (performance.now() - start) / 1000, matches: outcomes.match, warnings });
}

/** 50 kB of HTML, of which about a third is text, and different for every path. */
function pageMaker() {
  let seed = 1;
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  const word = () => String.fromCharCode(...Array.from({ length: 3 + random(7) }, () => 97 + random(26)));
  const words = Array.from({ length: 5000 }, word);
  const some = (count) => Array.from({ length: count }, () => words[random(1 + random(words.length))]);
  const block = () =>
    `<div class="${some(16).join(' ')}" data-id="${some(20).join('-')}"><p>${some(22).join(' ')}</p>` +
    `<a href="/${some(3).join('/')}">${some(2).join(' ')}</a></div>\n`;
  const body = Array.from({ length: 100 }, block).join('').slice(0, 50_000).replace(/.*$/, '');
  return (name) => `<!doctype html><html><head><title>${name}</title></head><body>bees ${name}${body}</body></html>`;
}

const listen = (server, host) => once(server.listen(0, host), 'listening').then(() => server.address().port);

async function startHosts({ hosts, pages, latency }) {
  const page = pageMaker();
  const [servers, urls] = [[], []];
  for (let n = 0; n < hosts; n += 1) {
    const host = `127.0.${1 + Math.floor(n / 250)}.${1 + (n % 250)}`;
    const server = createServer(({ url }, response) =>
      setTimeout(() => {
        const exists = /^\/\d+$/.test(url);
        response.writeHead(exists ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' });
        response.end(exists ? page(host + url) : '');
      }, latency),
    );
    const port = await listen(server, host);
    servers.push(server);
    for (let path = 0; path < pages; path += 1) urls.push(`http://${host}:${port}/${path}`);
  }
  return { urls, close: () => servers.forEach((server) => server.close().closeAllConnections()) };
}

const sizeOf = (dir) =>
  readdirSync(dir, { recursive: true }).reduce((sum, name) => sum + statSync(join(dir, name)).size, 0);

/** One round, with a new Redis and new workers. */
async function measure(scenario, count, meanwhile) {
  const dir = mkdtempSync(join(tmpdir(), 'topictrail-bench-'));
  const web = await startHosts(scenario);
  const spare = createServer();
  const port = await listen(spare, '127.0.0.1');
  await once(spare.close(), 'close');
  const flags = ['--bind', '127.0.0.1', '--port', `${port}`, '--save', '', '--dir', dir];
  const children = [spawn('redis-server', flags, { stdio: 'ignore' })];
  function start(role) {
    const part = { role, dir, redis: `redis://127.0.0.1:${port}`, slots: scenario.slots };
    children.push(fork(fileURLToPath(import.meta.url), [JSON.stringify(part)]));
    return children.at(-1);
  }
  const answer = (child) =>
    new Promise((resolve, reject) => child.once('message', resolve).once('exit', () => reject(new Error('It died.'))));
  try {
    const fetch = { allowPrivate: true, hostDelay: scenario.hostDelay };
    mkdirSync(join(dir, 'topics'));
    const topic = { query: 'bees', sources: [{ type: 'list', urls: web.urls }], fetch };
    writeFileSync(join(dir, 'topics', 'bench.json'), JSON.stringify(topic));
    const workers = Array.from({ length: count }, () => start('worker'));
    await Promise.all(workers.map(answer));
    const [round, noted] = await Promise.all([answer(start('coordinator')), meanwhile?.(workers)]);
    if (round.matches !== web.urls.length) throw new Error(`${round.matches} of ${web.urls.length} pages matched.`);
    const used = await Promise.all(
      workers.filter(({ killed }) => !killed).map((each) => (each.send('?'), answer(each))),
    );
    const client = new Redis(port, '127.0.0.1');
    const info = await client.info().finally(() => client.disconnect());
    const stat = (name) => Number(new RegExp(`^${name}:([\\d.]+)`, 'm').exec(info)[1]);
    return { ...round, noted, used, stat, pages: web.urls.length, disk: sizeOf(join(dir, 'archive')) };
  } finally {
    for (const child of children) child.kill('SIGKILL');
    web.close();
    rmSync(dir, { recursive: true, force: true });
  }
}

const rounded = (value, digits = 0) => Number(value.toFixed(digits));

const BENCHMARKS = {
  async scaling() {
    const scenario = { hosts: 32, pages: 10, latency: 200, hostDelay: '1s', slots: 8 };
    console.log('Scaling:', scenario);
    const rows = [];
    for (const workers of [1, 2, 4]) {
      const { seconds, pages } = await measure(scenario, workers);
      const speedUp = rounded((rows[0]?.seconds ?? seconds) / seconds, 2);
      rows.push({
        workers,
        seconds: rounded(seconds, 1),
        'pages/s': rounded(pages / seconds),
        speedUp,
        load: loadavg()[0],
      });
    }
    console.table(rows);
  },

  async cost() {
    const scenario = { hosts: 100, pages: 96, latency: 0, hostDelay: '0s', slots: 512 };
    console.log('Cost of a page, with two workers:', scenario);
    const { cpu, memory, used, stat, pages, disk, warnings } = await measure(scenario, 2);
    const row = (ms, megabytes) => ({ 'CPU ms/page': rounded(ms / pages, 2), 'peak MB': rounded(megabytes) });
    console.table({
      worker: row(used[0].cpu + used[1].cpu, Math.max(used[0].memory, used[1].memory)),
      coordinator: row(cpu, memory),
      redis: row(1000 * (stat('used_cpu_sys') + stat('used_cpu_user')), stat('used_memory_peak') / 1e6),
    });
    const kB = (bytes) => rounded(bytes / pages / 1000);
    console.log(`A page: ${kB(stat('total_net_input_bytes'))} kB into Redis, ${kB(disk)} kB on disk.`);
    console.log(`${warnings.length} warnings. Load ${loadavg()[0]}.`);
  },

  async takeover() {
    const scenario = { hosts: 4, pages: 12, latency: 200, hostDelay: '1s', slots: 512 };
    const kill = ([victim]) => sleep(10_000).then(() => (victim.kill('SIGKILL'), Date.now()));
    const { warnings, noted } = await measure(scenario, 2, kill);
    const { at } = warnings.find(({ message }) => message.includes('is gone'));
    console.log(
      `A killed worker's jobs were taken back after ${rounded((at - noted) / 1000, 1)} s. Load ${loadavg()[0]}.`,
    );
  },
};

const names = process.argv.slice(2);
if (process.send) await play(JSON.parse(names[0]));
else {
  console.log(`${cpus().length} x ${cpus()[0].model}, Node ${process.versions.node}, load ${loadavg()[0]}`);
  for (const name of names.length > 0 ? names : Object.keys(BENCHMARKS)) await BENCHMARKS[name]();
}
