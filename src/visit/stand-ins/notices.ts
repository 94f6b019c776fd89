// What a notice says. Wording never decides alone: it counts only at the head of a page that says little else.
import { failed, type Verdict } from '../../model/outcome.js';
import type { ReadBody } from '../served.js';
import { isNotFoundHeading, isTitledNotFound, mentionsNotFound } from './not-found.js';
import { anyOf, titleParts } from './signs.js';

const THING = [
  'page|post(?:ing)?|article|story|content|video|photo|image|picture|file|document|listing|item|ad(?:vert(?:isement)?)?',
  'job|vacancy|position|offer|product|event|petition|campaign|project|paste|tweet|thread|topic|question|entry',
  'record|resource|link|url|blog|journal|site|website|account|user|profile|channel|group|track|repository|slideshow',
].join('|');
const REMOVED = [
  '(?:has|have|had) (?:now |since )?been (?:permanently )?(?:removed|deleted|withdrawn|taken down|terminated|deactivated|unpublished)',
  '(?:was|were|is) (?:permanently )?(?:removed|deleted|withdrawn|taken down|terminated)|has been flagged for removal',
  '(?:is|are) no longer (?:available|online|here|active)|no longer (?:exists?|available)|has expired|(?:removed|deleted)$',
].join('|');
const MISSING = [
  "(?:does ?n[o'’]t|do not) (?:seem to |appear to )?exist|(?:was|is)(?: not|n['’]t) found",
  "(?:can ?not|can['’]t|could ?not|couldn['’]t) be (?:found|located)",
].join('|');
const APOLOGY = "(?:(?:we['’]re |we are )?(?:very )?sorry|o+ps|whoops|uh.oh|unfortunately|error|404)\\W{1,3}(?:but )?";
const SOUGHT = "(?:that )?you(?:['’]re| are| were| have|['’]ve)? (?:looking for|requested|tr(?:ying|ied) to \\w+)";
const SUBJECT = `(?:${APOLOGY})?(?:this |that |the (?=requested|\\S+ ${SOUGHT}))?(?:requested )?(?:${THING})(?: ${SOUGHT})?,?`;

/** A sentence that is about this very page, and says that it was taken away. */
const REMOVAL = anyOf(
  [
    `${SUBJECT} (?:${REMOVED})`,
    `(?:${APOLOGY})?the (?:${THING})(?: at \\S+)? (?:${REMOVED})`,
    '(?:diese[rs]?|der|die|das) \\S+(?: \\S+)? (?:wurde.{0,30} (?:gelöscht|entfernt)|ist (?:leider )?nicht mehr (?:verfügbar|vorhanden|online))',
    "(?:ce|cet|cette) \\S+ (?:a été (?:supprimée?|retirée?)|n['’]est plus (?:disponible|en ligne)|n['’]existe plus)",
    '(?:este|esta) \\S+ (?:(?:ha sido|fue|foi) (?:eliminad|borrad|retirad|removid|excluíd)[oa]|(?:ya no|já não|não) está (?:mais )?dispon[ií][bv]\\S+)',
    'quest[oa] \\S+ (?:è stat[oa] (?:rimoss|eliminat)[oa]|non è più disponibile)|(?:deze|dit) \\S+ is (?:verwijderd|niet meer beschikbaar)',
    '(?:\\S+ ){1,3}(?:был[ао]? )?удал[её]н[ао]?(?![а-я])|(?:\\S+ ){1,3}został[ao]? usunięt[aey]',
    '.{0,20}(?:削除されました|已被.{0,4}删除|已删除|已被刪除|삭제되었습니다|삭제된 (?:게시|페이지))',
  ],
  '^\\W*…',
);
const ABSENCE = anyOf(
  [
    `${SUBJECT} (?:${MISSING})`,
    `(?:${APOLOGY})?(?:it (?:looks like|seems) )?we (?:can ?not|can['’]t|could ?not|couldn['’]t) ` +
      `(?:seem to )?find (?:(?:the|that|this) (?:${THING})|what you)`,
    '\\w+ does not exist or (?:was|has been) (?:deleted|removed)|(?:指定された|お探しの).{0,12}(?:存在しません|見つかりません)',
    "nothing found for |it looks like nothing was found at this location|there(?: is|['’]s) currently no text in this page",
  ],
  '^\\W*…',
);

/** Something is in the way of the document, which may well be there. */
const BARRIER = anyOf([
  "(?:unsupported|outdated|out-of-date|update your|upgrade your) (?:web )?browser|browser (?:that )?is(?: not|n['’]t| no longer) supported",
  '(?:log|sign)(?:ged|ed)?[ -]?(?:in|on|up) (?:is required|to (?:continue|view|read|see|access))',
  'must (?:be )?(?:log|sign)(?:ged|ed)?[ -]?in to (?!post|comment)',
  'subscribe to (?:continue|read)|(?:subscribers|members) only',
  '(?:is|are) (?:set to )?(?:private|protected)\\b|not authori[sz]ed|(?:do not|don.t) have (?:permission|access)|invited readers',
  'access (?:.{0,40} )?(?:denied|restricted|blocked)|(?:site|page|url|content|request) (?:has been|is|was) blocked',
  '(?:not |un)available in (?:your|most|the) (?:\\w+ )?(?:countr|region|location)',
  '(?:confirm|verify|enter) your (?:age|date of birth)|(?:over|at least) (?:18|21)',
  'before you continue|we (?:value|care about) your privacy|(?:enable|allow|accept) cookies|cookies (?:are|must be) (?:disabled|enabled|required)|ad ?blocker',
  '(?:for|under(?:going)?|scheduled|site) maintenance|^maintenance(?: mode)?$',
  '(?:temporarily|currently|will be) (?:unavailable|offline|down|closed)|be (?:right )?back (?:soon|shortly)',
  'under construction|coming soon\\W*$',
  '(?:bandwidth|resource|rate) limit|too many (?:requests|connections)|over capacity|waiting room|you are (?:now )?in (?:line|the queue)',
  'wartungs(?:arbeiten|modus)|zugang.{0,60}(?:gesperrt|eingeschränkt)|veralteten browser',
  '(?:en|em|in) (?:mantenimiento|manutenção|manutenzione|maintenance|onderhoud)',
  'acc[eè]so? (?:restringido|bloqu)',
  'доступ.{0,60}(?:ограничен|закрыт|заблокирован)',
  'технические работы|メンテナンス|维护中|系统维护|점검 중|محجوب',
]);
/** Something went wrong, and the notice does not say what. */
const FAULT = anyOf([
  '^\\W*(?:(?:an? )?(?:\\w+ ){0,2}error|fehler|erreur|errore?|erro|ошибка|エラー|错误|오류|o+ps|whoops|sorry)\\W*$|error (?:has )?occurred',
  "something(?: has|['’]s)? (?:went|gone) wrong|(?:please )?try again later|technical (?:difficult|problem)",
  "(?:is|are)(?: not|n['’]t) available\\W*$|unavailable\\W*$",
  'database (?:error|connection)|(?:unable to|could not|failed to|can.t) (?:connect|load|open)|(?:fatal|parse|runtime|server|application) error',
  'uncaught exception|stack trace|traceback \\(most|on line \\d+|bad gateway|gateway time-?out|invalid (?:url|request|id)|"errors?" ?:',
  'fehler (?:ist )?aufgetreten|une erreur (?:est|s.est)|(?:ocurrido|producido) un error|ocorreu um erro|произошла ошибка|エラーが発生',
]);
/** Many real pages open with a sign-in box, so this counts only on a page with little else. */
const SIGN_IN_HEADING = /^(?:log|sign)[ -]?(?:in|on|up)(?: (?:to|or|with) .{1,40})?$/i;
/** Nearly every language calls them so. */
const COOKIES = /cookie/gi;
const CONSENT_MENTIONS = 3;

/** A notice says what it has to say within this many lines of its main content, and this many letters of each. */
const LEAD = { lines: 4, letters: 300 };
/** The most main content, in letters, beside each kind of sign. A missing page often offers other pages. */
const MOST = { besideTitle: 900, besideSentence: 500, whereReplaced: 1500 };

const leadOf = ({ main }: ReadBody): string[] =>
  main.statements.slice(0, LEAD.lines).map((line) => line.slice(0, LEAD.letters));

const titleAndLeadOf = (body: ReadBody): string[] => [...titleParts(body.document), ...leadOf(body)];

/** The verdict on a page that says that the document is gone. More is believed once that `isReplaced` by other text. */
export function goneNoticeIn(body: ReadBody, isReplaced = false): Verdict | undefined {
  const { size } = body.main;
  if (size <= (isReplaced ? MOST.whereReplaced : MOST.besideTitle) && isTitledNotFound(body.document))
    return failed('soft-404', 'its title says so');
  if (size > (isReplaced ? MOST.whereReplaced : MOST.besideSentence)) return undefined;
  const lines = titleAndLeadOf(body);
  const sentences = lines.flatMap((line) => line.split(/(?<=[.!?]) /, 2));
  // "It has been removed, or is temporarily unavailable" is no evidence.
  const isSure = (sentence: string): boolean => !BARRIER.test(sentence);
  const removal = sentences.find((sentence) => REMOVAL.test(sentence) && isSure(sentence));
  if (removal) return failed('removed', removal.slice(0, 100));
  const absence = lines.find(isNotFoundHeading) ?? sentences.find((each) => ABSENCE.test(each) && isSure(each));
  return absence ? failed('soft-404', absence.slice(0, 100)) : undefined;
}

/** Whether a page speaks of something missing at all. That is enough where made-up addresses give the same page. */
export const hintsAtAbsence = (body: ReadBody): boolean =>
  titleAndLeadOf(body).some((line) => mentionsNotFound(line) || REMOVAL.test(line) || ABSENCE.test(line));

/** Whether a page opens by naming a barrier: a sign-in, consent, a block, maintenance or our browser. */
export const namesBarrier = (body: ReadBody): boolean =>
  titleAndLeadOf(body).some((line) => BARRIER.test(line)) ||
  (body.main.size <= MOST.besideSentence && titleAndLeadOf(body).some((line) => SIGN_IN_HEADING.test(line))) ||
  (body.main.text.match(COOKIES)?.length ?? 0) >= CONSENT_MENTIONS;

/** Whether a page opens as a notice of any kind does. */
export const readsAsNotice = (body: ReadBody): boolean =>
  namesBarrier(body) || hintsAtAbsence(body) || titleAndLeadOf(body).some((line) => FAULT.test(line));
