import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const BIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

export function need(path, debianPackage) {
  if (fs.existsSync(path)) return path;
  console.error(`${path} is missing. Install Debian's package ${debianPackage}.`);
  process.exit(1);
}

const scratches = [];
// KEEP=1 leaves the studies in the temporary folder, for profiling.
process.on(
  'exit',
  () => process.env.KEEP || scratches.forEach((dir) => fs.rmSync(dir, { recursive: true, force: true })),
);

export function scratch() {
  const dir = fs.mkdtempSync(join(tmpdir(), 'topictrail-bench-'));
  scratches.push(dir);
  return dir;
}

/** The resident megabytes of a process and all its descendants. */
function residentSet(pid) {
  try {
    const own = Number(/VmRSS:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) * 1024e-6;
    const children = fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
    return children.reduce((sum, child) => sum + residentSet(child), own);
  } catch {
    return 0;
  }
}

/** Runs a command to its end, start-up included. CPU is user and system time, with that of its children. */
export async function measure(command, args, { cwd, keepOutput = true } = {}) {
  const child = spawn(need('/usr/bin/time', 'time'), ['-f', '\n%U %S %M', command, ...args], { cwd });
  const started = performance.now();
  let [stdout, stderr, megabytes] = ['', '', 0];
  child.stdout.on('data', (text) => keepOutput && (stdout += text));
  child.stderr.on('data', (text) => (stderr += text));
  const sampler = setInterval(() => (megabytes = Math.max(megabytes, residentSet(child.pid))), 100);
  const [code] = await once(child, 'close');
  const seconds = (performance.now() - started) / 1000;
  clearInterval(sampler);
  if (code !== 0) throw new Error(`${command} ${args.join(' ')} exited with ${code}:\n${stderr}`);
  const [user, system, peak] = stderr.trim().split('\n').at(-1).split(' ').map(Number);
  return { seconds, cpu: user + system, megabytes: Math.max(megabytes, peak * 1024e-6), stdout, stderr };
}

/** NODE_FLAGS lets a profiler in: NODE_FLAGS='--cpu-prof --cpu-prof-dir=.' npm run bench unchanged */
export const topictrail = (cwd, args, options) =>
  measure(process.execPath, [...(process.env.NODE_FLAGS?.split(' ') ?? []), BIN, ...args], { cwd, ...options });

/** A workspace whose topic `t` watches these URLs. */
export function watching(urls, query, fetch = { hostDelay: '0s' }) {
  const dir = scratch();
  fs.mkdirSync(join(dir, 'topics'));
  fs.writeFileSync(join(dir, 'urls.txt'), urls.join('\n'));
  const topic = {
    query,
    sources: [{ type: 'list', urls }],
    fetch: { allowPrivate: true, secondAttempt: '0s', ...fetch },
  };
  fs.writeFileSync(join(dir, 'topics', 't.json'), JSON.stringify(topic));
  return dir;
}

/** The manuals have a few pages with next to no content, such as a search form, and those are `unknown`. */
const LEAST_READ = 0.995;

/** Collects a round, and fails unless nearly every URL was read. */
export async function round(dir, urls) {
  const result = await topictrail(dir, ['run', 't']);
  const count = (outcome) =>
    Number(new RegExp(`([\\d,]+) ${outcome}, `).exec(result.stderr.split('URLs:').at(-1))[1].replaceAll(',', ''));
  if (count('match') + count('no-match') < LEAST_READ * urls.length)
    throw new Error(`Some pages were not read:\n${result.stderr}`);
  return { ...result, matches: count('match') };
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export const megabytesIn = (dir) =>
  fs.readdirSync(dir, { recursive: true }).reduce((sum, name) => sum + fs.statSync(join(dir, name)).size, 0) / 1e6;

export const REPEATS = Number(process.env.REPEATS ?? 3);
