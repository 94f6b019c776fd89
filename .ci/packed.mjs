// Installs the packed tarball in an empty folder, as a user would, and runs the demo and the example from it.
import { execSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const dir = mkdtempSync(join(tmpdir(), 'topictrail-packed-'));
process.on('exit', () => rmSync(dir, { recursive: true, force: true }));
const run = (command, cwd = dir) => execSync(command, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });

function expectOutput(command, wanted) {
  if (!run(command).includes(wanted)) throw new Error(`"${command}" did not print "${wanted}".`);
}

const tarball = run(`npm pack --silent --pack-destination "${dir}"`, '.').trim();
writeFileSync(join(dir, 'package.json'), '{ "private": true, "type": "module" }');
// SQLite is not compiled a second time: the checkout has the same version, built for this Node.
run(`npm install --silent --ignore-scripts --no-audit ./${tarball}`);
const binary = 'node_modules/better-sqlite3/build/Release/better_sqlite3.node';
cpSync(binary, join(dir, binary));

expectOutput('npm exec --no -- topictrail demo --quiet', 'The engine birch changed in 2023');
cpSync(join(dir, 'node_modules/topictrail/examples/custom-engine.mjs'), join(dir, 'example.mjs'));
expectOutput('node example.mjs', '25 pages match');
console.log(`${tarball} installs, and runs the demo and the example.`);
