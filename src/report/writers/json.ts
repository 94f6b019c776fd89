import type { Study } from '../../analysis/study.js';
import { datetime, type Row } from '../../analysis/tables/table.js';
import { VERSION } from '../../system/version.js';
import type { Subject } from '../compose.js';
import { plain, type Report } from '../model.js';

/** Scripts rely on this shape. Keys may be added; none is ever removed or given another meaning. */
export interface JsonReport {
  readonly format: 1;
  readonly version: string;
  readonly topic: {
    readonly name: string;
    readonly description: string | null;
    readonly query: string | null;
    readonly match: string;
  };
  readonly view: {
    readonly by: 'page' | 'url';
    readonly unknownAs: 'inaccessible' | null;
    readonly types: readonly string[] | null;
    readonly sites: readonly string[] | null;
    readonly codes: readonly string[] | null;
    readonly withoutJudgements: boolean;
    readonly beforeRejudging: number | null;
    readonly from: string | null;
    readonly asOf: string | null;
  };
  readonly rounds: readonly { readonly label: string; readonly date: string; readonly origin: string }[];
  readonly openRound: string | null;
  readonly digest: string;
  readonly judgements: NonNullable<Subject['judgements']> | null;
  /** For people: the wording may change. */
  readonly findings: readonly string[];
  /** Each has the rows that `export` writes under its name. */
  readonly tables: Readonly<Record<string, readonly Row[]>>;
}

export function jsonReport(report: Report, subject: Subject, { view, rounds }: Study): JsonReport {
  const {
    name,
    description = null,
    query = null,
    match = 'words',
    openRound = null,
    digest,
    judgements = null,
  } = subject;
  const { by = 'page', unknownAs = null, types = null, sites = null, codes = null, from = null, asOf = null } = view;
  return {
    format: 1,
    version: VERSION,
    topic: { name, description, query, match },
    view: {
      by,
      unknownAs,
      types,
      sites,
      codes,
      withoutJudgements: view.withoutJudgements ?? false,
      beforeRejudging: view.beforeRejudging ?? null,
      from,
      asOf,
    },
    rounds: rounds.map(({ label, date, origin }) => ({ label, date: datetime(date), origin })),
    openRound,
    digest,
    judgements,
    findings: report.findings.map(plain),
    tables: report.tables,
  };
}
