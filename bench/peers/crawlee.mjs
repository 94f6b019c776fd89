// Crawlee at the fastest settings known to us: fetch, take the text, test for a word. It archives nothing.
import { readFileSync } from 'node:fs';
import { Agent } from 'node:http';
import { CheerioCrawler, Configuration, LogLevel, RequestList, log } from '@crawlee/cheerio';

const [list, word] = process.argv.slice(2);
const pattern = new RegExp(`\\b${word}\\b`, 'i');
const agent = { http: new Agent({ keepAlive: true }) };
let [pages, matches] = [0, 0];

log.setLevel(LogLevel.ERROR);
Configuration.set('persistStorage', false);
await new CheerioCrawler({
  requestList: await RequestList.open(null, readFileSync(list, 'utf8').split('\n')),
  minConcurrency: 16,
  maxConcurrency: 16,
  maxRequestRetries: 0,
  useSessionPool: false,
  persistCookiesPerSession: false,
  preNavigationHooks: [(_, options) => Object.assign(options, { useHeaderGenerator: false, http2: false, agent })],
  requestHandler({ $ }) {
    $('script, style').remove();
    pages += 1;
    if (pattern.test($.root().text())) matches += 1;
  },
}).run();
console.log(JSON.stringify({ pages, matches }));
agent.http.destroy();
