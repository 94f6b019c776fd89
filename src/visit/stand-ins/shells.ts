import type { Extraction } from '../../model/document.js';
import type { ReadBody } from '../served.js';
import { goneNoticeIn } from './notices.js';
import { anyOf } from './signs.js';

/** A script that can bring content: one from a file, or a long one. Data for search engines is none. */
const WORKING_SCRIPT = /<script\b(?![^>]{0,200}ld\+json)(?:[^>]{0,500}\bsrc\s*=|[^>]{0,500}>[^<]{500})/i;
const ASKS_TO_WAIT = anyOf(
  [
    'loading|please wait|one moment|redirecting|wird geladen|lädt|chargement|cargando|carregando|caricamento',
    'laden|ładowanie|yükleniyor|загрузка|読み込み中|(?:正在)?加载中?|로딩',
  ],
  '^\\W*…(?: \\S+){0,3}\\W*$',
);
const ASKS_FOR_SCRIPTS = anyOf([
  '(?:enabl|activ|aktiv|turn on|requir|need|without|disabl|habilit|abilit|включ|启用|开启)[^.]{0,60}javascript',
  'javascript[^.]{0,40}(?:enabl|activ|aktiv|requir|disabl|not available|turned off|有効|отключ)',
]);

/** The most main content, in letters, that a shell of each kind has. */
const MOST = { bare: 25, waiting: 150, amidCode: 250 };
/** A page that is nearly all code has more than this many bytes, and this many for each letter of its text. */
const CODE = { bytes: 100_000, perLetter: 500 };

/** Whether scripts are to fill a page that has only its menus, its footer and perhaps a word of excuse. */
function isShell(body: ReadBody): boolean {
  if (body.hasPlentyOfText || !WORKING_SCRIPT.test(body.markup)) return false;
  const { main, markup, document } = body;
  const excuses = main.statements.filter((line) => ASKS_TO_WAIT.test(line) || ASKS_FOR_SCRIPTS.test(line));
  const rest = main.size - excuses.join('').length;
  const isAmidCode = markup.length > Math.max(CODE.bytes, CODE.perLetter * document.text.length);
  const isEmpty =
    rest < MOST.bare || (excuses.length > 0 && rest < MOST.waiting) || (isAmidCode && rest < MOST.amidCode);
  return isEmpty && !goneNoticeIn(body);
}

/**
 * The document, marked as `script-only` if it is a shell. The HTML reader itself knows only the shells with no menus.
 */
export function markShell(body: ReadBody): Extraction {
  const { document } = body;
  if (document.type !== 'html' || document.shortfall || !isShell(body)) return document;
  return { ...document, shortfall: 'script-only', shortfallDetail: 'it has next to no main content' };
}
