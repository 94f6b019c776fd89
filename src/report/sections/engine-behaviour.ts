import {
  behaviourInWords,
  isVerified,
  probesInWords,
  reachInWords,
  shareInWords,
} from '../../analysis/measures/drift/verification.js';
import type { DriftRow } from '../../analysis/tables/drift.js';
import { percent } from '../../analysis/wording.js';
import { BEHAVIOURS } from '../../model/measurement.js';
import type { Search } from '../../model/search.js';
import { counted } from '../../system/printable.js';
import type { Definitions } from '../model.js';
import type { Results } from '../results.js';

/** An engine's search in one round. */
interface Asked {
  readonly label: string;
  readonly search: Search;
}

/** Probes leave so little doubt that it would only be mistaken for the interval over sites, which is far wider. */
const NARROW = 0.005;

function forgettingInWords(row: DriftRow | undefined, unit: string): string | undefined {
  const { forgettingEstimate: estimate, forgettingEstimateLow: low, forgettingEstimateHigh: high } = row ?? {};
  if (!row || typeof estimate !== 'number') return undefined;
  const interval = { low: low ?? estimate, high: high ?? estimate };
  const rate = interval.high - interval.low < NARROW ? percent(estimate) : shareInWords({ estimate, ...interval });
  return `It forgot ${rate} of the ${counted(row.forgettable, unit)} that it had.`;
}

/** What the earlier rounds showed and the last does not. */
function earlierInWords(earlier: readonly Asked[], { measured }: Search): string | undefined {
  const behaviours = earlier.flatMap(({ search }) => search.measured?.behaviours ?? []);
  const others = [...new Set(behaviours)].filter((behaviour) => !measured?.behaviours.includes(behaviour));
  if (others.length === 0) return undefined;
  return `In earlier rounds it ${others.map((behaviour) => BEHAVIOURS[behaviour]).join(', and ')}.`;
}

function unverifiedInWords(asked: readonly Asked[]): string | undefined {
  const labels = asked.filter(({ search }) => search.finished && !isVerified(search)).map(({ label }) => label);
  if (labels.length === 0) return undefined;
  const rounds = labels.length === 1 ? labels[0] : `${labels.length} rounds, from ${labels[0]} to ${labels.at(-1)},`;
  return (
    `Its absences in ${rounds} are unverified: ` +
    'they were imported, or stored by release 1.0.0, and no probes checked them.'
  );
}

/** How each engine behaved when it was last asked, in plain words. */
export function engineBehaviour({ study, tables, unit }: Results): Definitions[] {
  const entries = study.sources.flatMap(({ name, searches }) => {
    const asked = study.rounds.flatMap(({ label }, t): Asked[] => {
      const search = searches[t];
      return search && isVerified(search) !== null ? [{ label, search }] : [];
    });
    const last = asked.at(-1);
    if (!last) return [];
    const { label, search } = last;
    const { reach, probes } = search.measured ?? {};
    const row = tables.drift.find(({ source, round }) => source === name && round === label);
    const sentences = [
      search.measured && search.problem && `The search is unfinished. ${search.problem}`,
      search.measured && behaviourInWords(search),
      reach && reachInWords(reach),
      probes && probesInWords(probes),
      forgettingInWords(row, unit),
      earlierInWords(asked.slice(0, -1), search),
      unverifiedInWords(asked),
    ].filter(Boolean);
    return sentences.length > 0 ? [[search.measured ? `${name} in ${label}` : name, sentences.join(' ')] as const] : [];
  });
  return entries.length > 0 ? [{ kind: 'definitions', title: 'How each engine behaved', entries }] : [];
}
