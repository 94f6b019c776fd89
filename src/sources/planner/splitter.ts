import { Halt } from '../client/halt.js';
import { fits, understands } from '../client/spelling.js';
import type { Condition } from '../engine.js';
import type { Desk } from './desk.js';
import type { Forecast } from './forecast.js';
import { WAIT } from './library.js';
import { conditionsOf, excluding, nameOf, within, type Region } from './region.js';
import type { Sample } from './sample.js';
import { testFor } from './sketch.js';
import { isBlind, splitByAddress, splitByDate, splitByTerm, type Choice, type Split } from './splits.js';

type Kind = Condition['kind'];

/** A kind of split is given up after so many failures in a row. One word may fail for reasons of its own. */
const STRIKES: Readonly<Record<Kind, number>> = { term: 3, site: 2, filetype: 1, since: 1 };
/** A split more lopsided than this is taken only if no other kind does better. */
const LOPSIDED = 0.15;
const SNIPPETS_IN_A_TEXT = 8;

const OPERATORS: Readonly<Record<Kind, string>> = {
  term: 'excluded words',
  site: 'site:',
  filetype: 'filetype:',
  since: 'dates',
};

const balanceOf = ({ share }: Split): number => Math.min(share, 1 - share);

/** Two words that begin alike may be one to an engine that stems. */
function isMuchTheSame(a: Condition, b: Condition): boolean {
  const [x, y] = [a.value.toLowerCase(), b.value.toLowerCase()];
  const stem = a.kind === 'term' ? Math.max(4, Math.min(x.length, y.length) - 2) : Infinity;
  return a.kind === b.kind && x.slice(0, stem) === y.slice(0, stem);
}

/** Chooses how to split, among the operators that the engine has been seen to obey. */
export class Splitter {
  private readonly desk: Desk;
  private readonly strikes: Record<Kind, number> = { term: 0, site: 0, filetype: 0, since: 0 };
  private readonly trusted = new Set<Kind>();
  /** The kinds that have split a region well in this search. */
  private readonly proven = new Set<Kind>();
  private readonly banned = new Set<string>();
  /** The logarithms of the reach seen so far, with texts and with snippets alone. */
  private readonly reach = { texts: { sum: 0, count: 3 }, snippets: { sum: Math.log(SNIPPETS_IN_A_TEXT), count: 1 } };

  constructor(desk: Desk) {
    this.desk = desk;
  }

  /** The operators that the engine was found to ignore. */
  get ignored(): string[] {
    return (Object.keys(STRIKES) as Kind[]).filter((kind) => !this.isOpen(kind)).map((kind) => OPERATORS[kind]);
  }

  async choose(region: Region, sample: Sample, forecast: Forecast, byDate: boolean): Promise<Split | undefined> {
    const { library, context } = this.desk;
    const whole = forecast.wasteOf(sample, 1);
    const { sum, count } = isBlind(sample.members) ? this.reach.snippets : this.reach.texts;
    const choice: Choice = {
      reach: Math.abs(sum / count) < 0.1 ? 1 : Math.exp(sum / count),
      members: sample.members,
      // An even split keeps queries short, and is the safest where the sample is wrong.
      cost: (share) =>
        forecast.wasteOf(sample, share) + forecast.wasteOf(sample, 1 - share) + whole * (share - 0.5) ** 2,
      allows: (condition) => this.allows(region, condition),
    };
    const ways: [Kind, () => Split | undefined][] = [
      ['term', () => splitByTerm(choice, library)],
      ['site', () => splitByAddress(choice, 'site')],
      ['filetype', () => splitByAddress(choice, 'filetype')],
      ['since', () => (byDate ? splitByDate(choice, region, context.clock.now()) : undefined)],
    ];
    for (;;) {
      let best: Split | undefined;
      for (const [kind, way] of ways) {
        const settled = best && (balanceOf(best) >= LOPSIDED || (kind === 'since' && this.desk.limits.dates !== 'all'));
        const split = !settled && this.isOpen(kind) ? way() : undefined;
        if (split && (!best || balanceOf(split) > balanceOf(best))) best = split;
      }
      if (!best || (await this.accepts(region, best.condition))) return best;
    }
  }

  /** Whether a region may be split by a condition. The first use of each kind costs a test. */
  async accepts(region: Region, condition: Condition): Promise<boolean> {
    if (!this.allows(region, condition)) return false;
    if (this.trusted.has(condition.kind) || (await this.isObeyed(region, condition))) {
      this.trusted.add(condition.kind);
      return true;
    }
    this.failed(condition);
    return false;
  }

  /** `share` is that of the results which met the condition. */
  worked({ condition: { kind }, seen, blind }: Split, share: number): void {
    this.strikes[kind] = 0;
    this.proven.add(kind);
    if (seen === undefined || !(share > 0.02 && share < 0.98)) return;
    const reach = blind ? this.reach.snippets : this.reach.texts;
    reach.sum += Math.max(-1, Math.log(Math.log(1 - share) / Math.log(1 - seen)));
    reach.count += 1;
  }

  failed(condition: Condition): void {
    const { kind } = condition;
    this.banned.add(nameOf(condition));
    this.trusted.delete(kind);
    // Once words have worked, one that fails is more likely to be at fault itself, as when it shares a stem.
    this.strikes[kind] += kind === 'term' && this.proven.has(kind) ? 0.5 : 1;
    if (this.isOpen(kind)) return;
    this.desk.habits.trouble ??= `The engine does not obey ${OPERATORS[kind]}.`;
    if (this.proven.has(kind)) throw new Halt(`The engine has stopped obeying ${OPERATORS[kind]}.`);
  }

  private isOpen(kind: Kind): boolean {
    return this.strikes[kind] < STRIKES[kind];
  }

  private allows(region: Region, condition: Condition): boolean {
    const { limits } = this.desk;
    const name = nameOf(condition);
    const used = conditionsOf(region).some((other) => isMuchTheSame(other, condition));
    const sides = [condition, excluding(condition)];
    const sayable = sides.every(
      (side) => understands(limits, side) && fits(limits, conditionsOf(within(region, side))),
    );
    return this.isOpen(condition.kind) && !used && !this.banned.has(name) && sayable;
  }

  /** Asks for the excluded side, which must have results, and none but a few that our copies put on the other side. */
  private async isObeyed(region: Region, condition: Condition): Promise<boolean> {
    const { journal, library } = this.desk;
    const isDate = condition.kind === 'since';
    // No page is this old, so an engine that answers has ignored the date.
    const test = journal.open(
      'test',
      within(region, excluding(isDate ? { ...condition, value: '1990-01-02' } : condition)),
    );
    const outcome = await test.ask(0).catch((error: unknown) => {
      if (error instanceof Halt && (error.fault === 'refused' || error.fault === 'rewritten')) return undefined;
      throw error;
    });
    const sketches = await library.sketches(test.urlsOn(0), condition.kind === 'term' ? WAIT.properly : WAIT.none);
    const strays = sketches.filter(testFor(condition)).length;
    const plausible = isDate
      ? test.size < test.step / 2 + 0.5
      : test.size > 0 && strays <= Math.max(1, sketches.length * 0.2);
    const obeyed = outcome !== undefined && plausible;
    test.mark({}, obeyed ? 'operator obeyed' : 'operator not obeyed');
    return obeyed;
  }
}
