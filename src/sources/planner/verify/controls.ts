import { DAY } from '../../../system/duration.js';
import { BACKOFF } from '../../client/engine-client.js';
import { Halt } from '../../client/halt.js';
import { understands } from '../../client/spelling.js';
import type { Condition } from '../../engine.js';
import type { PlannerContext } from '../context.js';
import { thinned } from '../numbers.js';
import type { Chunk } from '../read/chunk.js';
import { excluding, term } from '../region.js';
import { WAIT } from '../sketch-cache.js';

/** An engine that is working still has this share of a page that it gave earlier in the day, however loose it is. */
const LEAST_KEPT = 1 / 3;
/** To lose more than this share of such a page is either looseness, or a change of the index during the round. */
const USUAL_LOSS = 0.12;
/** Where the topic has no results, words are taken from so many of its former pages. */
const FORMER_PAGES = 3;
const COMMON_WORDS = ['information', 'the'];
const WORD_OF_NO_PAGE = 'topictrail';

/** What a working engine showed in a control. */
export interface Control {
  /** It was failing at first, and had to be waited for. */
  readonly recovered: boolean;
  /** Pages that it gave earlier and not now, if they are more than usual. */
  readonly lost: readonly string[];
  /** How many of those it may really have lost, if its index has not changed much. */
  readonly allowed: number;
}

type Answer = Pick<Control, 'lost' | 'allowed'> | { readonly fault: string };

const NOTHING_LOST: Answer = { lost: [], allowed: 0 };

/** An index changes from day to day, so only an answer of today is compared with another. */
const isOld = ({ plan }: Chunk, { clock }: PlannerContext): boolean => clock.now() - plan.at > DAY;

/** The earliest chunk with results, since a change at any later time shows against it. */
function anchorOf(context: PlannerContext): Chunk | undefined {
  const all = context.journal.chunks.filter((chunk) => chunk.purpose === 'search' && chunk.urlsOn(0).length > 0);
  return all.find((chunk) => !isOld(chunk, context)) ?? all[0];
}

async function compare(control: Chunk, anchor: Chunk, context: PlannerContext): Promise<Answer> {
  const { count, more } = await control.ask(0);
  if (count === 0) return { fault: 'a page that had results now has none' };
  if (isOld(anchor, context)) return NOTHING_LOST;

  // Padding may be other pages each time.
  const expected = anchor.urlsOn(0).filter((url) => context.documents.outcome(url) !== 'no-match');
  const allowed = Math.floor(expected.length * USUAL_LOSS);
  const lostSoFar = (): string[] => expected.filter((url) => !control.ranks.has(url));
  // A result that has only slipped to the next page is not lost.
  if (lostSoFar().length > allowed && more !== false && context.health.cap > anchor.step) await control.ask(1);
  const lost = lostSoFar();
  if (lost.length <= allowed) return NOTHING_LOST;
  const isMostlyLost = lost.length > Math.max(1, expected.length * (1 - LEAST_KEPT));
  return isMostlyLost ? { fault: 'results that a query had are gone from it' } : { lost, allowed };
}

/** Words that any working engine has results for: of any English text, or of the topic's former pages. */
async function wordsThatHit({ limits, sketches, past }: PlannerContext): Promise<Condition[]> {
  const former = await sketches.of(thinned(past?.urls ?? [], FORMER_PAGES), WAIT.none);
  const own = former.flatMap((sketch) =>
    thinned([...sketch.words], 1).flatMap((hash) => sketches.wordOf(sketch, hash) ?? []),
  );
  const words = [...[...COMMON_WORDS, ...own].map(term), excluding(term(WORD_OF_NO_PAGE))];
  return words.filter((word) => understands(limits, word));
}

function close(control: Chunk, answer: Answer): Answer {
  control.mark({}, 'fault' in answer ? `failed: ${answer.fault}` : 'passed');
  return answer;
}

async function ask(context: PlannerContext, { isFirstTry }: { isFirstTry: boolean }): Promise<Answer> {
  const { journal } = context;
  const anchor = anchorOf(context);
  if (anchor) {
    const control = journal.open('control', anchor.region, { step: anchor.step });
    return close(control, await compare(control, anchor, context));
  }
  const failure = { fault: 'it has no results for the topic, and none for common words' };
  for (const word of (await wordsThatHit(context)).slice(0, isFirstTry ? undefined : 1)) {
    const control = journal.open('control', { clause: [], path: [word] });
    if ((await control.ask(0)).count > 0) return close(control, NOTHING_LOST);
    close(control, failure);
  }
  return failure;
}

/**
 * Repeats a query that is known to hit, since an absence is evidence only from an engine that is working. One that
 * fails is given half a minute to recover, and then the search ends.
 */
export async function requireWorking(context: PlannerContext): Promise<Control> {
  const first = await ask(context, { isFirstTry: true });
  if (!('fault' in first)) return { ...first, recovered: false };
  const problem = `The engine failed a control: ${first.fault}.`;
  context.health.noteTrouble(problem);
  for (const pause of BACKOFF) {
    await context.clock.sleep(pause, context.signal);
    const answer = await ask(context, { isFirstTry: false });
    if (!('fault' in answer)) return { ...answer, recovered: true };
  }
  throw new Halt(problem);
}
