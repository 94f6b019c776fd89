import { hostOf, siteOf } from '../../model/url.js';
import { MAX_NOTICE, type Served } from '../served.js';
import { anyOf, isMarked, titleParts } from './signs.js';

/** Firms that park and sell domains: their own sites, and the code on the pages that they serve. */
const PARKERS: readonly { readonly name: string; readonly site?: RegExp; readonly mark?: RegExp }[] = [
  { name: 'Sedo', site: /^sedo(?:parking)?\.(?:com|de)$/, mark: /sedoparking\.com\/(?:frmpark|templates|search)/ },
  { name: 'ParkingCrew', site: /^parkingcrew\.net$/, mark: /parkingcrew\.net\/(?:assets|scripts|jsparkcaf)/ },
  { name: 'Bodis', site: /^bodis\.com$/, mark: /window\.park ?= ?["']/ },
  { name: 'GoDaddy', site: /^(?:afternic|dan)\.com$/, mark: /parking-lander|location\.href ?= ?["']\/lander["'?]/ },
  { name: 'HugeDomains', site: /^hugedomains\.com$/ },
  { name: 'BuyDomains', site: /^buydomains\.com$/ },
  { name: 'advertisements for parked domains', mark: /adsense\/domains\/caf\.js|<html[^>]{0,200} data-adblockkey=/ },
  { name: 'DomainSponsor', mark: /<frame src=.[^\s>]{0,100}\?epl=|dsparking\.com/ },
  { name: 'Skenzo', mark: /<frame src=.[^\s>]{0,100}\?(?:fp|dn)=[^\s>]{0,300}&(?:amp;)?(?:prvtof|pid)=|sk-park\.php/ },
  { name: 'Above', site: /^above\.com$/, mark: /\/js\/fingerprint\/iife\.min\.js.{0,500}tr_uuid=/s },
  { name: 'Namecheap', mark: /parkingpage\.namecheap\.com|parking-page\.net\// },
];

const DOMAIN = '[\\p{L}\\d-]{1,63}(?:\\.[\\p{L}\\d-]{1,63}){1,4}';
const OFFERS = [
  `(?:(?:this|the) (?:domain|web ?site|web ?page)(?: name)?(?: ${DOMAIN})?|${DOMAIN}) ` +
    '(?:(?:is|may be|might be) (?:now |currently )?(?:for sale|available for (?:sale|purchase)|parked)|has (?:expired|been parked))',
  '(?:buy|purchase|get|inquire about|make an offer (?:on|for)) this domain',
  'domain(?: name)? (?:is )?(?:for sale|parked|expired)|parked domain(?: name)?$|parked (?:free|at|by|with)\\b',
  `(?:diese|die) domain(?: ${DOMAIN})? (?:steht zum verkauf|kaufen|ist zu verkaufen|wurde geparkt|kann gekauft werden)|${DOMAIN} steht zum verkauf`,
  `(?:ce|le) (?:nom de )?domaine(?: ${DOMAIN})? est (?:à vendre|en vente)|(?:este|el) dominio(?: ${DOMAIN})? (?:está|puede estar) (?:en|a la) venta`,
  'questo dominio è in vendita|este domínio está à venda|(?:dit domein|deze domeinnaam) (?:is|staat) te koop',
  `(?:ta )?domena(?: ${DOMAIN})? (?:jest )?na sprzedaż|(?:этот )?домен(?: ${DOMAIN})? (?:прода[её]тся|припаркован)`,
  'このドメインは(?:売り出し中|販売中)|(?:该|此|本)?域名(?:正在|可以)?(?:出售|转让)',
];
/** An offer opens a sentence. Inside one it is a mere mention, and may be a quotation. */
const OFFER = new RegExp(anyOf(OFFERS, '(?:^|[.!|–—-] )….{0,200}').source, 'imu');
const MENTION = anyOf([...OFFERS, 'domain.{0,60}(?:for sale|parked|parking|expired)|(?:buy|purchase) .{0,30}domain']);

/** Every offer has one of these. Looking for them first spares most pages the slow patterns above. */
const OFFER_WORD = /dom[aeií]|sale|purchase|parked|expired|verkauf|[Дд]омен|ドメイン|域名/i;
/** The headings over the advertisements that fill a parked page. */
const ADVERTISEMENTS =
  /^(?:related searches|sponsored listings|popular (?:searches|categories)|verwandte (?:links|suchanfragen))\W*$/im;

const MOST_TEXT = { offer: 500, offerByName: 1500 };

/** `certain` is false where only a made-up address that gives the same page can settle it. */
export interface Parking {
  readonly detail: string;
  readonly certain: boolean;
}

/** Whether a page holds a parking firm's code. Where it forwards its reader is then of no interest. */
export const hasParkingCode = (served: Served): boolean => PARKERS.some(({ mark }) => mark && isMarked(served, mark));

export const isTitledAsParked = ({ document }: Served): boolean =>
  OFFER_WORD.test(document.title ?? '') && OFFER.test(titleParts(document).join('\n'));

/** The signs that `asked` led to a parked or for-sale page. */
export function parkingAt(served: Served, asked: string): Parking | undefined {
  const { url, document } = served;
  const elsewhere = url !== asked && siteOf(url) !== siteOf(asked) ? siteOf(url) : undefined;
  const { length } = document.text;
  const isNotice = length <= MAX_NOTICE || served.main.size <= MOST_TEXT.offerByName;
  const parker = PARKERS.find(
    ({ site, mark }) => (elsewhere && site?.test(elsewhere)) || (mark && isNotice && isMarked(served, mark)),
  );
  if (parker) return { detail: parker.name, certain: true };
  const name = hostOf(asked).replace(/^www\./, '');
  const isTitledByName = (document.title ?? '')
    .toLowerCase()
    .replace(/^www\./, '')
    .startsWith(name);
  if (isTitledByName && isNotice && ADVERTISEMENTS.test(document.text)) {
    return {
      detail: 'it has only its own name and advertisements',
      certain: served.main.size <= MOST_TEXT.offerByName,
    };
  }
  const searched = length <= MAX_NOTICE ? document.text : titleParts(document).join('\n');
  if (!OFFER_WORD.test(searched)) return undefined;
  const offer = OFFER.exec(searched);
  const detail = 'the page offers the domain for sale, or says that it has lapsed';
  if (!offer) return length <= MOST_TEXT.offerByName && MENTION.test(searched) ? { detail, certain: false } : undefined;
  const isNamed = searched.toLowerCase().includes(name);
  const opensPage = offer.index <= (document.title?.length ?? 0) + 1;
  const certain = isNamed
    ? elsewhere !== undefined || length <= (opensPage ? MOST_TEXT.offerByName : MOST_TEXT.offer)
    : opensPage && length <= MOST_TEXT.offer;
  return { detail, certain };
}
