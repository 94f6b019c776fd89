// Sites move pages in batches, by a rule such as "/manual/ is now /v2/guide/". One known move or redirect shows the rule,
// and the rule then gives a guess for each lost neighbour (Zhu and others 2023).

/** Turns `start + middle + end` into `newStart + middle + newEnd`, on one host. */
export interface MoveRule {
  readonly host: string;
  /** A regular expression, in which any number stands for any other. */
  readonly start: string;
  readonly newStart: string;
  readonly end: string;
  readonly newEnd: string;
  /** How the middle is spelled anew. */
  readonly spelling: keyof typeof SPELLINGS;
}

const SPELLINGS = {
  same: (text: string): string => text,
  lower: (text: string): string =>
    text.replace(/%[\dA-F]{2}|[A-Z]/g, (part) => (part.length > 1 ? part : part.toLowerCase())),
  hyphens: (text: string): string => text.replaceAll('_', '-'),
  both: (text: string): string => SPELLINGS.lower(SPELLINGS.hyphens(text)),
};

/** The name, and then what follows it: an extension, a slash, or the usual name of a folder's own page. */
const NAME = /([^/=?&]+?)(\/(?:(?:index|default)\.\w+)?|\.[a-z]\w{1,4})?$/i;
const IS_BOUNDARY = /[/=?&]/;

/** Where the part of a URL that names its page lies: its last segment without the extension, or its last parameter. */
function nameIn(url: string): { start: number; end: number } | undefined {
  const pathStart = url.indexOf('/', url.indexOf('//') + 2);
  const found = NAME.exec(url.slice(pathStart));
  if (!found?.[1] || (found.index === 1 && /^(?:index|default)$/i.test(found[1]))) return undefined;
  const start = pathStart + found.index;
  return { start, end: start + found[1].length };
}

/** The part of a URL that names its page, in a spelling that a move keeps. A site's home page has none. */
export function pageNameOf(url: string): string | undefined {
  const name = nameIn(url);
  return name && SPELLINGS.both(url.slice(name.start, name.end));
}

const patternFor = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');

/** The rule that one move shows, if the page kept its name. */
export function ruleOf(from: string, to: string): MoveRule | undefined {
  const old = nameIn(from);
  const fresh = nameIn(to);
  if (!old || !fresh) return undefined;
  const spellings = Object.keys(SPELLINGS) as MoveRule['spelling'][];
  const spelling = spellings.find(
    (each) => SPELLINGS[each](from.slice(old.start, old.end)) === to.slice(fresh.start, fresh.end),
  );
  if (!spelling) return undefined;

  // The middle reaches back over as many whole folders as the two addresses share.
  const respelled = SPELLINGS[spelling](from);
  const { host, origin } = new URL(from);
  const most = Math.min(old.start - origin.length, fresh.start - new URL(to).origin.length) - 1;
  let shared = 0;
  for (let back = 1; back <= most + 1 && respelled[old.start - back] === to[fresh.start - back]; back++) {
    if (IS_BOUNDARY.test(to.charAt(fresh.start - back))) shared = back - 1;
  }
  const start = from.slice(origin.length, old.start - shared);
  const newStart = to.slice(0, fresh.start - shared);
  const end = from.slice(old.end);
  const newEnd = to.slice(fresh.end);
  // Numbers that the move drops, such as a date, differ from page to page. One that it changes is a version.
  const dropsNumbers = !/\d/.test(newStart.slice(new URL(to).origin.length));
  return {
    host,
    start: dropsNumbers ? patternFor(start).replace(/\d+/g, '\\d+') : patternFor(start),
    newStart,
    ...(end === newEnd ? { end: '', newEnd: '' } : { end, newEnd }),
    spelling,
  };
}

/** Where a URL would be if the rule held for it. */
export function applyRule(rule: MoveRule, url: string): string | undefined {
  const { host, origin } = new URL(url);
  const path = url.slice(origin.length);
  const start = host === rule.host ? new RegExp(`^${rule.start}`).exec(path)?.[0] : undefined;
  const name = nameIn(url);
  if (start === undefined || !name) return undefined;
  const changesEnd = rule.end !== rule.newEnd;
  if (changesEnd && url.slice(name.end) !== rule.end) return undefined;
  const middle = path.slice(start.length, path.length - rule.end.length);
  const guess = rule.newStart + SPELLINGS[rule.spelling](middle) + rule.newEnd;
  // A page that is already under /archive/ has not moved to /archive/archive/.
  const isApplied = rule.newStart.length > origin.length + start.length && url.startsWith(rule.newStart);
  return guess === url || isApplied ? undefined : guess;
}

/** The distinct rules that some moves show, those that most of them follow first. */
export function rulesOf(moves: Iterable<readonly [from: string, to: string]>): MoveRule[] {
  const counted = new Map<string, { rule: MoveRule; moves: number }>();
  for (const [from, to] of moves) {
    const rule = ruleOf(from, to);
    if (!rule) continue;
    const key = JSON.stringify(rule);
    counted.set(key, { rule, moves: (counted.get(key)?.moves ?? 0) + 1 });
  }
  return [...counted]
    .sort(([a, first], [b, second]) => second.moves - first.moves || (a < b ? -1 : 1))
    .map(([, { rule }]) => rule);
}
