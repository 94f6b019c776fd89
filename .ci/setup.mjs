// Installs the dependencies when they are missing or out of date, so that a fresh clone needs one command.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const read = (file) => JSON.parse(readFileSync(file, 'utf8'));
const { dependencies, devDependencies } = read('package.json');

const installed = Object.entries({ ...dependencies, ...devDependencies }).every(([name, version]) => {
  const manifest = `node_modules/${name}/package.json`;
  return existsSync(manifest) && read(manifest).version === version;
});

if (!installed) {
  console.error('Installing dependencies. Where SQLite has to be compiled, this takes a few minutes.');
  process.exitCode = spawnSync('npm ci --include=dev', { shell: true, stdio: ['ignore', 2, 2] }).status ?? 1;
}
