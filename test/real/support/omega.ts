import { execFile } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { freePort } from '../../support/ports.js';
import { daemon } from './daemon.js';

const DOCS = '/usr/share/doc';

/** Pages of PostgreSQL's manual, from Debian's postgresql-doc. */
export function manualPages(pattern: RegExp) {
  const manual = readdirSync(DOCS).find((name) => /^postgresql-doc-\d+$/.test(name));
  if (!manual) throw new Error('Install postgresql-doc.');
  const folder = join(DOCS, manual, 'html');
  return readdirSync(folder).flatMap((name) => (pattern.test(name) ? [{ name, path: join(folder, name) }] : []));
}

/** Omega's stock OpenSearch template without stemming, and the same results as JSON for searx. */
function writeTemplates(folder: string) {
  const [first, second, ...rest] = readFileSync('/usr/share/xapian-omega/templates/opensearch', 'utf8').split('\n');
  const setup = `$set{stemmer,none}$setmap{boolprefix,site,H,filetype,E}${second}`;
  writeFileSync(join(folder, 'feed'), [first, setup, ...rest].join('\n'));
  const hit =
    '$if{$ne{$hit,$topdoc},$.}$setmap{h,url,$field{url},title,$field{caption},text,$field{sample}}$jsonobject{h}';
  writeFileSync(
    join(folder, 'json'),
    `$httpheader{Content-Type,application/json}${setup}\n{"hits":[$hitlist{${hit}}]}`,
  );
}

/** Xapian Omega over real manuals, behind lighttpd. The documents have a server of their own, so that Omega can be stopped alone. */
export async function startOmega(dir: string) {
  const www = join(dir, 'www');
  for (const folder of ['www', 'db', 'templates']) mkdirSync(join(dir, folder), { recursive: true });
  for (const { name, path } of manualPages(/^(sql|catalog|functions|ddl|view|app)-.*\.html$/))
    copyFileSync(path, join(www, name));
  for (const name of ['R-data.pdf', 'R-FAQ.pdf']) copyFileSync(join(DOCS, 'r-doc-pdf/manual', name), join(www, name));
  writeTemplates(join(dir, 'templates'));
  writeFileSync(join(dir, 'omega.conf'), `database_dir ${dir}/db\ntemplate_dir ${dir}/templates\n`);

  function lighttpd(port: number, ...lines: string[]) {
    const file = join(dir, `${port}.conf`);
    const common = ['server.bind = "127.0.0.1"', `server.port = ${port}`, `server.document-root = "${www}"`];
    writeFileSync(file, `${[...common, ...lines].join('\n')}\n`);
    return daemon(`http://127.0.0.1:${port}/`, '/usr/sbin/lighttpd', ['-D', '-f', file]);
  }
  const sitePort = await freePort();
  const site = `http://127.0.0.1:${sitePort}`;
  const stopSite = await lighttpd(
    sitePort,
    'server.stat-cache-engine = "disable"',
    'mimetype.assign = (".html" => "text/html", ".pdf" => "application/pdf")',
  );

  const port = await freePort();
  const url = `http://127.0.0.1:${port}/omega`;
  const startEngine = () =>
    lighttpd(
      port,
      'server.modules = ("mod_alias", "mod_setenv", "mod_cgi")',
      // searx takes a connection that is closed just as it is used again for a failure of the engine.
      'server.max-keep-alive-requests = 0',
      'alias.url = ("/omega" => "/usr/lib/cgi-bin/omega/omega")',
      'cgi.assign = ("omega" => "")',
      `setenv.add-environment = ("OMEGA_CONFIG_FILE" => "${dir}/omega.conf")`,
    );
  /** Brings the index up to date with the files as they are now. */
  const reindex = () => promisify(execFile)('omindex', ['--db', join(dir, 'db/default'), '--url', `${site}/`, www]);
  await reindex();
  let stopEngine = await startEngine();

  return {
    www,
    site,
    url,
    template: `${url}?FMT=feed&P={searchTerms}&HITSPERPAGE=10&TOPDOC={startIndex}`,
    reindex,
    /** Every URL that Omega lists, with no cap. */
    async hits(query: string) {
      const reply = await fetch(`${url}?FMT=json&HITSPERPAGE=1000&P=${encodeURIComponent(query)}`);
      return new Set<string>(((await reply.json()) as any).hits.map((hit) => hit.url));
    },
    down: () => stopEngine(),
    up: async () => void (stopEngine = await startEngine()),
    stop: () => Promise.all([stopEngine(), stopSite()]),
  };
}
