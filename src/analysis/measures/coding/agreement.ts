import { EXCLUDE } from '../../../model/judgements.js';
import { column, type Table } from '../../tables/table.js';
import { krippendorffAlpha } from './alpha.js';
import { codedIn, codesGiven, isDisputed, type Coded } from './coded.js';

export type AgreementRow = { code: string | null; coded: number; agreed: number; alpha: number | null };
export type DisagreementRow = {
  url: string | null;
  site: string | null;
  disputed: string;
  coders: string;
  counted: string | null;
  settled: boolean;
};

/** Agreement on whole sets of codes, and then on each code. It is that of the coders before anything was settled. */
export function agreementRows(coded: readonly Coded[]): AgreementRow[] {
  const shared = coded.filter(({ byCoder }) => byCoder.size > 1);
  function rowFor(code: string | null, valueOf: (codes: readonly string[]) => unknown): AgreementRow {
    const units = shared.map(({ byCoder }) => [...byCoder.values()].map(valueOf));
    const agreed = units.filter((values) => new Set(values).size === 1).length;
    return { code, coded: units.length, agreed, alpha: krippendorffAlpha(units) };
  }
  if (shared.length === 0) return [];
  return [
    rowFor(null, (codes) => codes.join(';')),
    ...codesGiven(shared).map((code) => rowFor(code, (codes) => codes.includes(code))),
  ];
}

const named = (coder: string): string => coder || '(no name)';

export function disagreementRows(coded: readonly Coded[]): DisagreementRow[] {
  return coded.filter(isDisputed).map(({ url, site, disputed, byCoder, codes, isSettled, excludedWith }) => {
    const opinions = [
      ...[...byCoder].map(([coder, given]) => `${named(coder)}: ${given.join(', ')}`),
      ...(excludedWith?.coders.map((coder) => `${named(coder)}: ${EXCLUDE} all of ${excludedWith.site}`) ?? []),
    ];
    return {
      url: url ?? null,
      site: site ?? null,
      disputed: [...new Set(excludedWith ? [...disputed, EXCLUDE] : disputed)].join('; '),
      coders: opinions.join('; '),
      counted: excludedWith ? EXCLUDE : codes.join('; ') || null,
      settled: isSettled,
    };
  });
}

export const agreement: Table = {
  name: 'agreement',
  rowFor: 'code, with how well its coders agree',
  columns: () => [
    column('code', 'string', "The code. Empty in the first row, which compares a page's codes as a whole."),
    column('coded', 'integer', 'The pages and sites that two coders or more have coded.'),
    column('agreed', 'integer', 'Those on which all their coders agree.'),
    column('alpha', 'number', "Krippendorff's alpha for nominal values. Empty if every coder always said the same."),
  ],
  rows: (study) => agreementRows(codedIn(study)),
};

export const disagreements: Table = {
  name: 'disagreements',
  rowFor: 'page or site on which coders disagree',
  columns: () => [
    column('url', 'string', 'The page.'),
    column('site', 'string', 'The site.'),
    column('disputed', 'string', 'The codes that only some of its coders gave.'),
    column('coders', 'string', 'What each coder gave.'),
    column('counted', 'string', 'The codes that count.'),
    column('settled', 'boolean', 'Whether a row of the coder "agreed" has settled it.'),
  ],
  rows: (study) => disagreementRows(codedIn(study)),
};
