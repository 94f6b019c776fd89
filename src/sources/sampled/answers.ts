import type { AnswerOutcome } from '../../model/answer.js';
import type { LoggedChunk } from '../../model/search-log.js';
import { costAt, type Cost } from '../../model/search.js';
import { identify, withoutTracking } from '../../model/url.js';
import { counted } from '../../system/printable.js';
import { sumOf } from '../../system/sum.js';
import { Halt } from '../client/halt.js';
import type { PreparedEngine } from '../client/prepared-engine.js';
import { costOf, type EngineSetup } from '../engine-setup.js';
import type { Answer } from '../engine.js';
import type { SearchContext } from '../source.js';
import type { Sampler } from './sampler.js';
import type { Questions } from './settings.js';

/** A failed answer is asked for again, until a question has taken this share more than its repeats. */
const SPARE_SHARE = 0.25;
/** With a smaller share of a question's repeats, the search is unfinished. */
const LEAST_SHARE = 0.5;

/** What is stored with an answer's chunk, to resume and to add up the cost. */
interface AnswerPlan {
  readonly outcome: AnswerOutcome;
  readonly searches?: number;
  readonly cost?: number;
}

const planOf = ({ purpose, plan }: LoggedChunk): AnswerPlan | undefined =>
  purpose === 'answer' ? (plan as AnswerPlan | undefined) : undefined;

/** A page may be named several times in one answer, with and without a tracking parameter. */
function distinctPages(addresses: readonly string[]): string[] {
  const urls = addresses.flatMap((address) => identify(address) ?? []);
  return [...new Set(urls.map(withoutTracking))];
}

function pagesOf({ outcome, cited, consulted }: Answer): { urls: string[]; cited: number } {
  if (outcome !== 'searched') return { urls: [], cited: 0 };
  return { urls: distinctPages([...cited, ...consulted]), cited: distinctPages(cited).length };
}

async function askOnce(
  question: string,
  model: string | undefined,
  engine: PreparedEngine,
  { log }: SearchContext,
): Promise<AnswerOutcome> {
  // The chunk is opened only once something has been spent, so that a spent budget leaves no empty one.
  let opened: number | undefined;
  const chunk = (): number => (opened ??= log.open({ purpose: 'answer', query: question }));
  const { value: answer, spent } = await engine.answer({ question, model }, (cost) => log.record(chunk(), cost));
  const { outcome, text, queries, searches, cost, tokens } = answer;
  const { urls, cited } = pagesOf(answer);
  const plan: AnswerPlan = { outcome, searches, cost };
  log.record(chunk(), {
    ...spent,
    retrievals: urls.map((url, i) => ({ rank: i + 1, url })),
    answer: { outcome, model: answer.model ?? model, text, queries, cited, tokens },
    state: { finished: outcome !== 'failed', note: answer.failure, plan },
  });
  return outcome;
}

async function askAll(
  { questions, repeats, model }: Questions,
  engine: PreparedEngine,
  context: SearchContext,
): Promise<void> {
  const logged = context.log.chunks().filter((chunk) => planOf(chunk) && chunk.finished);
  const tallies = questions.map((question) => {
    const answers = logged.filter(({ query }) => query === question).length;
    return { question, answers, triesLeft: Math.ceil((repeats - answers) * (1 + SPARE_SHARE)) };
  });
  // The question with the fewest answers goes next, so that a short budget leaves none of them out.
  for (;;) {
    const open = tallies.filter(({ answers, triesLeft }) => answers < repeats && triesLeft > 0);
    const [next] = open.sort((a, b) => a.answers - b.answers || b.triesLeft - a.triesLeft);
    if (!next) break;
    next.triesLeft -= 1;
    if ((await askOnce(next.question, model, engine, context)) !== 'failed') next.answers += 1;
  }
  const short = tallies.find(({ answers }) => answers < LEAST_SHARE * repeats);
  if (!short) return;
  const cause = context.log.chunks().findLast(({ note }) => note)?.note ?? 'no cause given';
  throw new Halt(
    `The engine's searches keep failing (${cause}): ` +
      `"${short.question}" has ${counted(short.answers, 'answer')} of ${repeats}. Retry later.`,
  );
}

export function answerSampler(setup: EngineSetup, asked: Questions): Sampler {
  const { price, answers: answering } = setup.engine;
  const { questions, repeats, model } = asked;

  /** The vendor's own figure where it gives one, and otherwise the list price of the searches. */
  function costOfAnswers(plans: readonly AnswerPlan[], requests: number): Cost | undefined {
    if (!price || !answering?.takesModel) return costOf(setup, requests);
    const amountOf = ({ cost, searches = 1 }: AnswerPlan): number => cost ?? costAt(price, searches).amount;
    const plusTokens = plans.some(({ cost }) => cost === undefined);
    return { amount: sumOf(plans, amountOf), currency: price.currency, ...(plusTokens && { plusTokens }) };
  }

  return {
    search: (engine, context) => askAll(asked, engine, context),

    async preview(engine) {
      const [question = ''] = questions;
      const { value: answer } = await engine.answer({ question, model }, () => {});
      if (answer.outcome === 'failed')
        throw new Halt(`The engine's search failed (${answer.failure ?? 'no cause given'}).`);
      const { urls, cited } = pagesOf(answer);
      const answers = questions.length * repeats;
      const requests = answers * engine.client.requests;
      const plans = Array.from({ length: answers }, () => answer);
      return {
        results: urls.slice(0, cited).map((url) => ({ url })),
        round: { requests, cost: costOfAnswers(plans, requests), budget: setup.budget },
        sample: 'answers',
        answer: { question, outcome: answer.outcome, text: answer.text },
      };
    },

    cost: (requests, { log }) =>
      costOfAnswers(
        log.chunks().flatMap((chunk) => planOf(chunk) ?? []),
        requests,
      ),
  };
}
