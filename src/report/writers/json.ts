import type { Study } from '../../analysis/study.js';
import { datetime, type Row } from '../../analysis/tables/table.js';
import { fullView, type FullView } from '../../analysis/view.js';
import { plain } from '../../analysis/wording.js';
import { VERSION } from '../../system/version.js';
import type { Subject } from '../compose.js';
import type { Report } from '../model.js';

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
  /** Every option, given or not. */
  readonly view: FullView;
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
  const { name, description = null, query = null, match = 'words' } = subject;
  return {
    format: 1,
    version: VERSION,
    topic: { name, description, query, match },
    view: fullView(view),
    rounds: rounds.map(({ label, date, origin }) => ({ label, date: datetime(date), origin })),
    openRound: subject.openRound ?? null,
    digest: subject.digest,
    judgements: subject.judgements ?? null,
    findings: report.findings.map(plain),
    tables: report.tables,
  };
}
