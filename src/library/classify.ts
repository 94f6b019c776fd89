import { fatesOf, type Fate } from '../analysis/classify/fates.js';
import { statusName, statusesOf, type Absence, type Status } from '../analysis/classify/statuses.js';
import { InputError } from '../system/errors.js';
import { suggest } from '../system/nearest.js';
import { OUTCOMES, type Outcome } from '../model/outcome.js';

/** One URL in one round. */
export interface Step {
  readonly outcome: Outcome;
  /** The sources that returned it. */
  readonly sources?: readonly string[];
  /** The sources whose search was unfinished. */
  readonly unfinished?: readonly string[];
  /** The sources that were asked. The default is all that the history names anywhere. */
  readonly asked?: readonly string[];
}

export interface Classes {
  /** `null` before the URL first matches. */
  readonly fate: Fate | null;
  /** By source, for those at which it has one. */
  readonly statuses: Readonly<Record<string, Status>>;
}

function absenceAt(source: string, { sources, unfinished, asked }: Step): Absence | undefined {
  if (unfinished?.includes(source)) return 'in-doubt';
  const wasAsked = asked === undefined || asked.includes(source) || sources?.includes(source);
  return wasAsked ? 'evidence' : undefined;
}

/** A URL's fate, and its status at each source, in each round of its history. */
export function classify(history: readonly Step[]): Classes[] {
  const wrong = history.find(({ outcome }) => !OUTCOMES.includes(outcome));
  if (wrong) throw new InputError(`"${wrong.outcome}" is not an outcome.`, suggest(`${wrong.outcome}`, OUTCOMES));

  const steps = history.map(({ sources = [], unfinished = [], ...step }) => ({ ...step, sources, unfinished }));
  const names = new Set(steps.flatMap(({ sources, unfinished, asked = [] }) => [...sources, ...unfinished, ...asked]));
  const trails = [...names].map((name) => {
    const absences = history.map((step) => absenceAt(name, step));
    return { name, statuses: statusesOf(steps, name, absences).map(statusName) };
  });
  return fatesOf(steps).map((fate, t) => {
    const known = trails.flatMap(({ name, statuses }) => (statuses[t] ? [[name, statuses[t]] as const] : []));
    return { fate: fate ?? null, statuses: Object.fromEntries(known) };
  });
}
