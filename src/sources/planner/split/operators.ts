import { Halt } from '../../client/halt.js';
import { fits, understands } from '../../client/spelling.js';
import type { Condition } from '../../engine.js';
import type { PlannerContext } from '../context.js';
import type { Chunk } from '../read/chunk.js';
import { CannotSplit, conditionsOf, excluding, nameOf, within, type Region } from '../region.js';
import { WAIT } from '../sketch-cache.js';
import { testFor } from '../sketch.js';

type Kind = Condition['kind'];

/** Each is given up after so many failures in a row. One word may fail for reasons of its own. */
const OPERATORS: Readonly<Record<Kind, { readonly name: string; readonly failures: number }>> = {
  term: { name: 'excluded words', failures: 3 },
  site: { name: 'site:', failures: 2 },
  filetype: { name: 'filetype:', failures: 1 },
  since: { name: 'dates', failures: 1 },
};
/** The share of a test's results that our copies may put on the wrong side, since the engine's copies differ. */
const MOST_STRAYS = 0.2;
/** No page is older, so an engine that finds some has ignored the date. */
const BEFORE_THE_WEB = '1990-01-02';
const STEM = { shortest: 4, longestEnding: 2 } as const;

/** Two words that begin alike may be one to an engine that stems. */
export function isMuchTheSame(a: Condition, b: Condition): boolean {
  if (a.kind !== b.kind) return false;
  const shorter = Math.min(a.value.length, b.value.length);
  const length = a.kind === 'term' ? Math.max(STEM.shortest, shorter - STEM.longestEnding) : Infinity;
  return a.value.toLowerCase().slice(0, length) === b.value.toLowerCase().slice(0, length);
}

const isRefusal = (error: unknown): boolean =>
  error instanceof Halt && (error.fault === 'refused' || error.fault === 'rewritten');

/** Knows which operators the engine obeys. Each is tested at its first use, and again after it has failed. */
export class Operators {
  private readonly context: PlannerContext;
  private readonly failures: Record<Kind, number> = { term: 0, site: 0, filetype: 0, since: 0 };
  private readonly tested = new Set<Kind>();
  /** The kinds that have split a region well in this search. */
  private readonly proven = new Set<Kind>();
  private readonly banned = new Set<string>();

  constructor(context: PlannerContext) {
    this.context = context;
  }

  /** The names of those that the engine was found to ignore. */
  get ignored(): string[] {
    const kinds = Object.keys(OPERATORS) as Kind[];
    return kinds.filter((kind) => !this.isUsable(kind)).map((kind) => OPERATORS[kind].name);
  }

  isUsable(kind: Kind): boolean {
    return this.failures[kind] < OPERATORS[kind].failures;
  }

  /** Whether both sides of a split can be asked for, as far as is known without a request. */
  allows(region: Region, condition: Condition): boolean {
    const { limits } = this.context;
    if (!this.isUsable(condition.kind) || this.banned.has(nameOf(condition))) return false;
    if (conditionsOf(region).some((used) => isMuchTheSame(used, condition))) return false;
    return [condition, excluding(condition)].every(
      (side) => understands(limits, side) && fits(limits, conditionsOf(within(region, side))),
    );
  }

  /** Like `allows`, but tests the operator if that is due. */
  async accepts(region: Region, condition: Condition): Promise<boolean> {
    if (!this.allows(region, condition)) return false;
    const isObeyed = this.tested.has(condition.kind) || (await this.test(region, condition));
    if (isObeyed) this.tested.add(condition.kind);
    else this.failed(condition);
    return isObeyed;
  }

  worked({ kind }: Condition): void {
    this.failures[kind] = 0;
    this.proven.add(kind);
  }

  /** No later split uses it. */
  ban(condition: Condition): void {
    this.banned.add(nameOf(condition));
  }

  failed(condition: Condition): void {
    const { kind } = condition;
    this.ban(condition);
    this.tested.delete(kind);
    // Once words have worked, one that fails is more likely to be at fault itself, as when it shares a stem.
    this.failures[kind] += kind === 'term' && this.proven.has(kind) ? 0.5 : 1;
    if (this.isUsable(kind)) return;
    const { name } = OPERATORS[kind];
    this.context.health.noteTrouble(`The engine does not obey ${name}.`);
    if (this.proven.has(kind)) throw new CannotSplit(`The engine has stopped obeying ${name}.`);
  }

  /** Asks for the excluded side of a split, since that is what engines get wrong. */
  private async test(region: Region, condition: Condition): Promise<boolean> {
    const excluded = excluding(condition.kind === 'since' ? { ...condition, value: BEFORE_THE_WEB } : condition);
    const test = this.context.journal.open('test', within(region, excluded));
    let isObeyed = false;
    try {
      await test.ask(0);
      isObeyed = await this.leavesOut(condition, test);
    } catch (error) {
      if (!isRefusal(error)) throw error;
    }
    test.mark({}, isObeyed ? 'operator obeyed' : 'operator not obeyed');
    return isObeyed;
  }

  private async leavesOut(condition: Condition, test: Chunk): Promise<boolean> {
    if (condition.kind === 'since') return test.size <= test.step / 2;
    const sketches = await this.context.sketches.of(test.urlsOn(0), condition.kind === 'term' ? WAIT.long : WAIT.none);
    const strays = sketches.filter(testFor(condition)).length;
    return test.size > 0 && strays <= Math.max(1, sketches.length * MOST_STRAYS);
  }
}
