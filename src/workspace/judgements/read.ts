// Reads the researcher's judgements from the spreadsheets beside a topic. analysis/ applies them.
import { existsSync, readdirSync } from 'node:fs';
import { join, parse } from 'node:path';
import { distance } from 'fastest-levenshtein';
import { isoDay } from '../../system/clock.js';
import { InputError } from '../../system/errors.js';
import { EXCLUDE, Judgements, NO_MOVE, type Draw, type Judgement } from '../../model/judgements.js';
import { OUTCOMES } from '../../model/outcome.js';
import { URL_HEADINGS, addressOf } from '../../sheets/address.js';
import { addressAt, choiceAt, isAbsent, labelIn } from '../../sheets/cells.js';
import { readDate } from '../../sheets/dates.js';
import { faultAt, keyword, opening, quoted } from '../../sheets/grid.js';
import { gridsOf } from '../../sheets/open.js';
import { tableIn, type TableRow } from '../../sheets/table.js';
import { topicsFolder, type Workspace } from '../workspace.js';

const HEADINGS = {
  url: URL_HEADINGS,
  site: ['domain', 'host'],
  urlOrSite: ['url/site'],
  code: ['codes'],
  verdict: [],
  round: [],
  movedTo: ['newUrl', 'newAddress'],
  coder: ['rater', 'annotator'],
  note: ['notes', 'comment'],
  frame: [],
  framePages: [],
  stratum: [],
  stratumPages: [],
} as const;

type Row = TableRow<keyof typeof HEADINGS>;

interface ReadOptions {
  /** The labels of the topic's rounds. */
  readonly labels?: readonly string[];
  /** Told of each fault. Reading goes on, without that row or file, unless it throws. */
  readonly onFault?: (fault: InputError) => void;
}

const SUFFIX = /^\.judge?ments(?:-([^.]+))?\.(?:csv|tsv|txt|xlsx|xls|ods)$/i;

/**
 * Whether a file in `topics/` has the name of a topic's judgements: `bees.judgements.csv`, `bees.judgements-ana.xlsx`.
 */
export const isJudgementsFile = (topic: string, file: string): boolean =>
  file.startsWith(topic) && SUFFIX.test(file.slice(topic.length));

export function judgementsFiles(workspace: Workspace, topic: string): string[] {
  const folder = topicsFolder(workspace);
  return (existsSync(folder) ? readdirSync(folder) : []).filter((file) => isJudgementsFile(topic, file)).sort();
}

function siteAt(row: Row, cell: string): string {
  const bare = cell.replace(/^(?:site:\s*)?(?:https?:\/\/)?(?:\*?\.)?/i, '');
  const url = /^[^\s?#@]+$/.test(bare) ? URL.parse(`http://${bare}`) : null;
  if (url) return url.host + url.pathname.replace(/^\/$/, '');
  throw faultAt(
    row,
    `${quoted(cell)} is not a site.`,
    'Write a host or domain, such as example.org, or example.org/blog/.',
  );
}

function targetOf(row: Row): Pick<Judgement, 'urls' | 'site'> {
  const { url, site, urlOrSite } = row.cells;
  const isSite = /^site:/i.test(url || urlOrSite) || (url === '' && !urlOrSite.includes('/'));
  if (isSite && (url || urlOrSite || site)) return { urls: [], site: siteAt(row, url || urlOrSite || site) };
  return { urls: identitiesAt(row, 'url', url || urlOrSite) };
}

/** An address that was written with no scheme may have either. */
function identitiesAt(row: Row, heading: string, written: string): string[] {
  const identity = addressAt(row, heading, written);
  const secure = /https?:\/\//i.test(written) ? undefined : addressOf(identity.replace('http:', 'https:'));
  return secure ? [identity, secure] : [identity];
}

function movedToIn(row: Row): Judgement['movedTo'] {
  const cell = row.cells.movedTo;
  if (['none', 'no', 'notmoved'].includes(keyword(cell))) return NO_MOVE;
  if (isAbsent(cell)) return undefined;
  if (addressOf(cell)) return identitiesAt(row, 'movedTo', cell);
  throw faultAt(row, `${quoted(cell)} is not an address.`, `In "movedTo", write the new address, or "${NO_MOVE}".`);
}

function codesOf(row: Row): string[] {
  const codes = row.cells.code
    .normalize('NFKC')
    .split(/[;,\n]/)
    .flatMap((code) => code.trim().replace(/\.$/, '').toLowerCase() || []);
  for (const code of codes) {
    // Taken for an ordinary code, either slip would silently do nothing.
    if (code !== EXCLUDE && distance(code, EXCLUDE) <= 1) {
      throw faultAt(row, `the code ${quoted(code)} is nearly "${EXCLUDE}".`, 'Write that, or choose another code.');
    }
    if (['match', 'nomatch', 'inaccessible'].includes(keyword(code))) {
      throw faultAt(row, `${quoted(code)} is a verdict.`, 'Put it in a column "verdict", with its round in "round".');
    }
  }
  return codes;
}

/** Most labels are days, which a spreadsheet saves in its own spelling. */
function roundIn(cell: string, labels: readonly string[]): string {
  if (labels.includes(cell)) return cell;
  const days = cell.length > 4 ? Object.values(readDate(cell)).map(isoDay) : [];
  const [label, other] = labels.filter((each) => days.includes(each));
  return label !== undefined && other === undefined ? label : labelIn(cell);
}

/** A whole number, which a spreadsheet may have saved as 1,234, 1234.0 or 1.234E+03. */
function countIn(cell: string): number {
  const text = cell.normalize('NFKC');
  if (/^[\d.,]+e\+?\d+$/i.test(text)) return Math.round(Number(text.replace(',', '.')));
  const digits = text.replace(/[.,]0{1,2}$/, '').replace(/[\s,.'](?=\d{3}\b)/g, '');
  return /^\d+$/.test(digits) ? Number(digits) : NaN;
}

function drawIn(row: Row): Draw | undefined {
  const { frame, stratum } = row.cells;
  const framePages = countIn(row.cells.framePages);
  const stratumPages = countIn(row.cells.stratumPages);
  if (isAbsent(frame) || isAbsent(row.cells.framePages)) return undefined;
  if (!(stratumPages >= 1 && framePages >= stratumPages)) {
    const advice = 'Put back what "sample" wrote, or empty the cell "frame" if the page was not drawn.';
    throw faultAt(row, 'its framePages and stratumPages are not numbers of pages.', advice);
  }
  return { frame, framePages, stratum: stratum === 'NA' ? '' : stratum, stratumPages };
}

/** `fileCoder` is the name in the file's name, and holds for rows that name no coder. */
function judgementIn(row: Row, labels: readonly string[], fileCoder: string | undefined): Judgement | undefined {
  const { code, verdict, round, coder, note } = row.cells;
  const codes = isAbsent(code) ? [] : codesOf(row);
  const outcome = isAbsent(verdict) ? undefined : choiceAt(row, 'verdict', verdict, OUTCOMES);
  const movedTo = movedToIn(row);
  // A row of a sample that nobody has coded yet.
  if (codes.length === 0 && !outcome && !movedTo) return undefined;
  if (outcome && round === '') {
    throw faultAt(row, 'its verdict has no round.', `Name one in a column "round", or give the code "${EXCLUDE}".`);
  }
  const correction = outcome && { round: roundIn(round, labels), outcome };
  const said = { coder: isAbsent(coder) ? fileCoder : coder, note: note || undefined, draw: drawIn(row) };
  const target = targetOf(row);
  if (movedTo && target.site)
    throw faultAt(row, 'it moves a whole site.', 'Give each page that moved a row with its url.');
  return { sheet: row.sheet, row: row.row, ...target, codes, correction, movedTo, ...said };
}

function* rowsIn(path: string, name: string): Generator<Row> {
  const grids = gridsOf(path, name);
  const tables = grids
    .flatMap((grid) => tableIn(grid, HEADINGS) ?? [])
    .filter(({ columns }) => columns.has('url') || columns.has('site') || columns.has('urlOrSite'))
    .filter(({ columns }) => columns.has('code') || columns.has('verdict') || columns.has('movedTo'));
  if (tables.length === 0 && grids.some((grid) => opening(grid, undefined).length > 0)) {
    throw new InputError(`${name} has no header.`, 'Head its columns url (or site), code, coder and note.');
  }
  for (const table of tables) yield* table.rows();
}

function requireOneVerdict(verdicts: Map<string, Judgement>, judgement: Judgement): void {
  const { urls, site, correction } = judgement;
  for (const target of correction ? [...urls, ...(site ? [site] : [])] : []) {
    const key = `${target} ${correction?.round}`;
    const other = verdicts.get(key) ?? judgement;
    if (other.correction?.outcome !== correction?.outcome) {
      const message = `its verdict differs from that of ${other.sheet}, row ${other.row}.`;
      throw faultAt(judgement, message, 'Settle on one verdict for the round.');
    }
    verdicts.set(key, other);
  }
}

function requireOneMove(moves: Map<string, Judgement>, judgement: Judgement): void {
  for (const url of judgement.movedTo ? judgement.urls : []) {
    const other = moves.get(url) ?? judgement;
    if (![other.movedTo].flat().some((address) => [judgement.movedTo].flat().includes(address))) {
      throw faultAt(judgement, `its movedTo differs from that of ${other.sheet}, row ${other.row}.`, 'Settle on one.');
    }
    moves.set(url, other);
  }
}

function rethrow(fault: InputError): never {
  throw fault;
}

/** The judgements in the spreadsheets beside a topic. */
export function readJudgements(
  workspace: Workspace,
  topic: string,
  { labels = [], onFault = rethrow }: ReadOptions = {},
): Judgements {
  const all: Judgement[] = [];
  const verdicts = new Map<string, Judgement>();
  const moves = new Map<string, Judgement>();
  function reportingFaults(read: () => void): void {
    try {
      read();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      onFault(error);
    }
  }

  const files = judgementsFiles(workspace, topic);
  for (const file of files) {
    const twin = files.find((other) => other > file && parse(other).name === parse(file).name);
    if (twin)
      onFault(new InputError(`topics/ has both ${file} and ${twin}.`, 'Move away the one that is out of date.'));
    reportingFaults(() => {
      for (const row of rowsIn(join(topicsFolder(workspace), file), `topics/${file}`)) {
        reportingFaults(() => {
          const judgement = judgementIn(row, labels, SUFFIX.exec(file.slice(topic.length))?.[1]);
          if (!judgement) return;
          requireOneVerdict(verdicts, judgement);
          requireOneMove(moves, judgement);
          all.push(judgement);
        });
      }
    });
  }
  return new Judgements(all);
}
