// The pages that a server or a hosting firm shows where there is no site any more.
import { failed, type Verdict } from '../../model/outcome.js';
import { MAX_NOTICE, type Served } from '../served.js';
import { anyOf, titleParts } from './signs.js';

const SERVERS =
  'apache2?|nginx|openresty|tengine|lighttpd|caddy|litespeed|cherokee|iis|tomcat|jetty|wildfly|jboss|glassfish';
const PANELS =
  'plesk|cpanel|directadmin|ispconfig|ispmanager|cyberpanel|virtualmin|webmin|vesta|hestia|fastpanel|xampp';

/** Titles and first lines that no real document has, since they name the page as a default. */
const DEFAULT_HEADING = anyOf(
  [
    `(?:${SERVERS}|${PANELS}|web ?server['’]?s?|domain|hosting)(?: \\w+)? default (?:web ?site )?page(?:: it works)?`,
    'default (?:web ?site|parallels plesk(?: panel)?|plesk) page|(?:apache )?http server test page(?: powered by.{1,30})?',
    `test page for .{0,30}(?:${SERVERS}|server|installation).{0,60}|apache is functioning normally`,
    'iis ?\\d*(?:\\.\\d)?(?: windows(?: server)?)?|microsoft internet information services \\d+',
    `welcome to (?:${SERVERS}|centos|xampp)(?: [\\w.]+){0,4}|(?:it|${SERVERS}) works|apache tomcat(?:/[\\d.]+)?`,
    '没有找到站点|恭喜，站点创建成功|site not found|no such app|unknown domain|domain not (?:configured|found|claimed)',
  ],
  '^…$',
);
/** Sentences that say by themselves that there is no site. */
const NO_SITE = anyOf([
  'no web ?site (?:is )?(?:configured|hosted) (?:at|on|for) this (?:address|domain)|there is no web ?site at this address',
  "domain (?:name )?(?:is not|isn['’]t) (?:yet )?(?:connected|linked|pointed) to (?:a|any) (?:web ?site|directory|site)",
  'future home of something quite cool|has not put up any web pages yet|no content (?:has been added|on this domain),? yet',
  'your (?:new )?(?:web ?server|web ?site|hosting(?: account)?|domain|(?:app service|web) app) is (?:now )?(?:ready|working|set up|(?:up and )?running)',
  '(?:this|the) domain(?: name)? (?:has (?:just |recently )?been|was (?:just|recently)|is) (?:registered|reserved) (?:with|at|by|for|through|on behalf)',
  'hier entsteht (?:in kürze )?eine neue (?:internetpräsenz|webseite|website|homepage)',
  'diese domain wurde (?:soeben|gerade|bereits) (?:registriert|freigeschaltet)',
]);
/** A default page speaks to the server's owner, whatever its maker. These are the things that it says. */
const TO_THE_OWNER = [
  "(?:if|when) you(?: can| are|['’]re)? (?:see|seeing|read|reading) this|reason you(?: are|['’]re) seeing this",
  '(?:default|placeholder|test|welcome)(?: \\w+){0,2} page|page is used to test',
  '(?:server|install(?:ation)?|site)\\b.{0,50}\\b(?:successful|is working|worked|working properly)|successfully (?:installed|set ?up|created)',
  '(?:replace|remove|overwrite|delete) this (?:\\S+ )?(?:file|page)|(?:upload|add) (?:your|content|files)',
  '/var/www|/usr/share/|/var/lib/|public_html|htt?p?docs|wwwroot|document ?root',
].map((saying) => anyOf([saying]));
/** Hosting panels send every visitor of an unused or closed site to these. */
const DEFAULT_ADDRESS = /\/cgi-sys\/defaultwebpage\.cgi|\/defaultsite\/?$/;
const SUSPENDED_ADDRESS = /\/cgi-sys\/suspendedpage\.cgi|\/suspended\.page\/?$/;
/** The code of default pages whose words are too common to go by, such as "Coming soon". */
const DEFAULT_MARK =
  /go\.microsoft\.com\/fwlink\/\?linkid=66138|assets\.plesk\.com\/static\/default-website|cgi-sys\/defaultwebpage\.cgi/i;

const SUSPENSION = anyOf(
  [
    '(?:(?:sorry, )?(?:this|the|your) )?(?:(?:hosting )?account|web ?site|site|domain|blog|store|hosting)(?: (?:for )?\\S+\\.\\S+)? ' +
      '(?:(?:has been|is|was) (?:now |currently |temporarily )?)?(?:(?:archived or )?suspended|deactivated|disabled|expired)',
    'suspended(?: (?:domain|account|web ?site|site|page))?$|(?:this )?(?:account|web ?site) has expired',
    '(?:diese )?(?:webseite|website|domain|präsenz) (?:ist|wurde) (?:\\S+ )?(?:deaktiviert|stillgelegt)',
    '(?:esta |este )?(?:cuenta|sitio(?: web)?|conta|site|compte) (?:ha sido |foi |está |a été )?suspen(?:did[ao]|s[ao]|du)',
    '(?:ce|le) (?:site|compte) .{0,40}(?:est|a été) suspendu',
    '(?:хостинг|аккаунт|обслуживание сайта|работа сайта) (?:\\S+ )?приостановлен[ао]?',
  ],
  '^\\W*…(?:$|[.!,]| (?:by|due|because|in accordance) )',
);

/** The most main content, in letters, of a short default page and of any. */
const MOST = { short: 800, any: 2 * MAX_NOTICE };
/** How many of the things that are said to an owner make a default page. */
const SAYINGS = { underDefaultHeading: 1, underLikelyTitle: 2, underAnyTitle: 3 };
const LEAD_LINES = 3;
const LIKELY_TITLE = anyOf([SERVERS, PANELS, 'welcome page|placeholder|default|test page|successful'], '\\b…\\b');
/** An article about a default page has a longer title, or the name of its site beside it. */
const LIKELY_TITLE_WORDS = 4;

/** Whether a title alone makes a page worth a closer look. */
export const isTitledAsDefault = ({ document }: Served): boolean => LIKELY_TITLE.test(document.title ?? '');

/** The verdict on a server's default page, or on a notice that the site is suspended. */
export function placeholderVerdict(served: Served): Verdict | undefined {
  const { url, main, document } = served;
  if (SUSPENDED_ADDRESS.test(url)) return failed('suspended', 'its address says so');
  if (DEFAULT_ADDRESS.test(url)) return failed('default-page', 'its address says so');
  if (main.size > MOST.any) return undefined;

  const lead = main.statements.slice(0, LEAD_LINES).map((line) => line.slice(0, 200).replace(/[\s.!！]+$/, ''));
  const titles = titleParts(document);
  const isShort = main.size <= MOST.short;
  const suspension = isShort && [...titles, ...lead].find((line) => SUSPENSION.test(line));
  if (suspension) return failed('suspended', suspension.slice(0, 100));

  const hasOwnSite = titles.length > 1;
  if (!isShort && (hasOwnSite || !isTitledAsDefault(served))) return undefined;
  const text = main.statements.join(' ');
  const heading = [...titles, ...lead.slice(0, 1)].find((line) => DEFAULT_HEADING.test(line));
  const sign = heading ?? NO_SITE.exec(text)?.[0] ?? DEFAULT_MARK.exec(served.markup)?.[0];
  if (sign && isShort) return failed('default-page', sign);

  const sayings = TO_THE_OWNER.filter((saying) => saying.test(text)).length;
  const hasLikelyTitle = isTitledAsDefault(served) && (titles[0] ?? '').split(' ').length <= LIKELY_TITLE_WORDS;
  const isDefault =
    (heading && sayings >= SAYINGS.underDefaultHeading) ||
    (hasLikelyTitle && sayings >= SAYINGS.underLikelyTitle) ||
    (isShort && sayings >= SAYINGS.underAnyTitle);
  return isDefault ? failed('default-page', "it speaks to the server's owner") : undefined;
}
