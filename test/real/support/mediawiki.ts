import { execFile } from 'node:child_process';
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { freePort } from '../../support/ports.js';
import { daemon } from './daemon.js';

const ROOT = '/usr/share/mediawiki';

/** Debian's MediaWiki on SQLite, with these pages by title. */
export async function startMediaWiki(dir: string, pages: Record<string, string>) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const settings = join(dir, 'LocalSettings.php');
  const env = { ...process.env, MW_CONFIG_FILE: settings };
  const php = (script: string, args: string[], options = {}) =>
    promisify(execFile)('php', [`${ROOT}/maintenance/${script}.php`, ...args], { cwd: dir, ...options });

  const place = [
    '--dbtype',
    'sqlite',
    '--dbpath',
    join(dir, 'data'),
    '--confpath',
    dir,
    '--server',
    url,
    '--scriptpath',
    '',
  ];
  await php('install', [...place, '--pass', 'only-for-this-test', 'Test', 'Admin']);
  const offline = '$wgPingback = false; $wgUseInstantCommons = false; $wgEnableEmail = false; $wgJobRunRate = 0;';
  appendFileSync(settings, `${offline} $wgCacheDirectory = '${dir}/cache';\n`);
  for (const [title, text] of Object.entries(pages)) writeFileSync(join(dir, `${title}.txt`), text);
  await php(
    'importTextFiles',
    Object.keys(pages).map((title) => `${title}.txt`),
    { env },
  );
  await php('rebuildtextindex', [], { env });
  return {
    url,
    stop: await daemon(`${url}/api.php?action=query&format=json`, 'php', ['-S', `127.0.0.1:${port}`, '-t', ROOT], {
      env,
    }),
  };
}
