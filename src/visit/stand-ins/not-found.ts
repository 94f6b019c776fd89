import type { Extraction } from '../../model/document.js';
import { anyOf, titleParts } from './signs.js';

/** How servers say "not found". These only raise or confirm a suspicion: a made-up address works in any language. */
const WORDINGS = [
  "not found|(?:can ?not|can['’]t|could ?not|couldn['’]t) be found|(?:does not|doesn['’]t|no longer) exists?",
  'no longer available|has been (?:removed|deleted)|no such (?:page|file|document|article|record)|nothing (?:was )?found',
  "(?:can['’]t|cannot|couldn['’]t|could not) find (?:the|that|this) page",
  'nicht gefunden|existiert nicht|niet gevonden|bestaat niet|hittades inte|ikke (?:fundet|funnet)|ei löy(?:tynyt|dy)',
  "introuvable|non trouvée?|n['’]existe (?:pas|plus)|no (?:encontrad[ao]|existe|se (?:ha encontrado|encontró|encuentra))",
  'não (?:foi )?encontrad[ao]|non trovat[ao]|non esiste|nu a fost găsită|nem található|bulunamadı|tidak ditemukan',
  'nie znaleziono(?: strony)?|nie (?:istnieje|została znaleziona)|nenalezena|nebyla nalezena|không tìm thấy(?: trang)?',
  'не найден[ао]?|не существует|не знайден[ао]|δεν βρέθηκε|غير موجودة?|לא נמצא|یافت نشد|नहीं मिला|ไม่พบหน้า',
  '見つかりません(?:でした)?|存在しません|不存在|未找到|找不到(?:页面|网页|頁面|網頁)?|찾을 수 없습니다',
];
const THINGS = [
  '(?:the |this |that )?(?:requested )?(?:page|file|document|article|content|resource|url|item|record|post|object)(?: (?:was|is))?',
  '(?:die )?seite(?: wurde)?|datei|(?:la |cette )?p[aá]g(?:e|ina)|sidan|siden|sivua|strona|stránka|sayfa|halaman|az oldal',
  'страница|сторінк[ау]|документ|η σελίδα|الصفحة|ה?דף|صفحه|(?:お探しの)?ページ[がは]|页面|頁面|페이지를',
];
const CODE = '(?:(?:http|error|fehler|erreur|errore|erro|ошибка) )?(?:404|410)(?: error)?';

const ANYWHERE = anyOf([...WORDINGS, '(?<![\\w.,/-])404(?![\\w.,/-])']);
const WHOLE_TITLE = anyOf(
  [
    CODE,
    `(?:${CODE}\\W{1,3})?(?:(?:oops|sorry|error)\\W{1,3})?(?:(?:${THINGS.join('|')}) ?)?(?:${WORDINGS.join('|')})(?:\\W{1,3}${CODE}\\)?)?`,
  ],
  '^…$',
);

/** Whether "not found" occurs in a piece of text. */
export const mentionsNotFound = (text: string): boolean => ANYWHERE.test(text);

/** Whether a part of the title says "not found" and nothing else. */
export const isTitledNotFound = (document: Extraction): boolean =>
  titleParts(document).some((part) => WHOLE_TITLE.test(part));

/** Whether a line says "not found" and nothing else. A bare number may be any heading. */
export const isNotFoundHeading = (line: string): boolean =>
  !/^\d+$/.test(line) && WHOLE_TITLE.test(line.replace(/[\s.…!。！]+$/, ''));
