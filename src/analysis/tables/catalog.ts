import { InputError } from '../../system/errors.js';
import { suggest } from '../../system/nearest.js';
import { findings } from '../findings/catalog.js';
import { agreement, disagreements } from '../measures/coding/agreement.js';
import { codeEstimates } from '../measures/coding/estimates.js';
import { languages, terms } from '../measures/content/terms.js';
import { copies } from '../measures/copies.js';
import { DYNAMICS } from '../measures/dynamics/catalog.js';
import { ANSWER_TABLES } from './answers.js';
import { attempts, revisions } from './attempts.js';
import { BREAKDOWNS } from './breakdowns.js';
import { chunks, retrievals } from './chunks.js';
import { citedSites } from './cited-sites.js';
import { classes, coverage } from './classes.js';
import { codes, judgements } from './codes.js';
import { cohorts } from './cohorts.js';
import { discovery } from './discovery.js';
import { drift } from './drift.js';
import { engines, recurrence } from './engines.js';
import { growth, totals } from './growth.js';
import { moves } from './moves.js';
import { observations } from './observations.js';
import { overlap } from './overlap.js';
import { pastRounds } from './past-rounds.js';
import { reasons } from './reasons.js';
import { searches } from './searches.js';
import { size } from './size.js';
import { sourceCohorts } from './source-cohorts.js';
import type { Table } from './table.js';
import { TOP_TABLES } from './top.js';
import { contexts, snippets, texts } from './texts.js';

export const TABLES: readonly Table[] = [
  findings,
  observations,
  classes,
  coverage,
  chunks,
  retrievals,
  attempts,
  growth,
  totals,
  cohorts,
  reasons,
  moves,
  discovery,
  searches,
  drift,
  engines,
  recurrence,
  sourceCohorts,
  overlap,
  size,
  ...TOP_TABLES,
  ...ANSWER_TABLES,
  ...BREAKDOWNS,
  ...DYNAMICS,
  texts,
  contexts,
  snippets,
  citedSites,
  terms,
  languages,
  pastRounds,
  copies,
  codes,
  codeEstimates,
  agreement,
  disagreements,
  judgements,
  revisions,
];

export function tableNamed(name: string): Table {
  const table = TABLES.find((candidate) => candidate.name === name);
  if (table) return table;
  const names = TABLES.map((each) => each.name);
  throw new InputError(`There is no table "${name}".`, suggest(name, names));
}
