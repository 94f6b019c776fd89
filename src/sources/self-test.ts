/**
 * A few requests that show whether an adapter works against its live service: that paging goes on, and that each
 * operator which it declares is obeyed. It judges from URLs and titles alone, so nothing is downloaded or stored.
 */
import { hostOf, isOnSite } from '../model/url.js';
import { normalForm } from '../query/normal-form.js';
import { termsOf } from '../query/query.js';
import { wordsOf } from '../query/words.js';
import { EngineClient } from './client/engine-client.js';
import { Halt, problemDuring } from './client/halt.js';
import { prepareEngine, type CheckedResultPage, type PreparedEngine } from './client/prepared-engine.js';
import { fits, understands } from './client/spelling.js';
import { costOf, type EngineSetup } from './engine-setup.js';
import type { Condition, EngineLimits, EngineResult } from './engine.js';
import type { EngineCheck, PreviewContext, SelfTest } from './source.js';

const COMMON_WORD = 'information';
const NO_SUCH_WORD = 'zqxjvkwpfh';
/** No page has so late a date. */
const FAR_FUTURE = '2099-01-01';
/** An engine may drop a shorter word as too common. */
const SHORTEST_WORD = 4;

type Results = readonly EngineResult[];

/** One more condition, and what the results must then be like. */
interface OperatorTest {
  readonly name: string;
  readonly condition: Condition;
  readonly isObeyed: (results: Results) => boolean | undefined;
}

const wanted = (kind: Condition['kind'], value: string): Condition => ({ kind, value, negated: false });
const excluded = (kind: Condition['kind'], value: string): Condition => ({ kind, value, negated: true });

/** Each test is built on the first page, so that it cannot pass by accident where the engine ignores the operator. */
function operatorTests(first: Results, queryWords: readonly string[], { or }: EngineLimits): OperatorTest[] {
  const isEmpty = (results: Results): boolean => results.length === 0;
  const tests: OperatorTest[] = [
    { name: 'requiring every word', condition: wanted('term', NO_SUCH_WORD), isObeyed: isEmpty },
    { name: 'dates', condition: wanted('since', FAR_FUTURE), isObeyed: isEmpty },
  ];
  const titleWords = ({ title = '' }: EngineResult): string[] => wordsOf(title);
  const words = first.flatMap(titleWords).filter((each) => each.length >= SHORTEST_WORD && !queryWords.includes(each));
  // A rare word leaves the other results in place.
  const word = words.find((each) => words.indexOf(each) === words.lastIndexOf(each)) ?? words[0];
  if (word) {
    const isObeyed = (results: Results): boolean | undefined =>
      // No result at all may also mean that the engine mistook the minus.
      isEmpty(results) ? undefined : !results.some((result) => titleWords(result).includes(word));
    tests.push({ name: 'excluding a word', condition: excluded('term', word), isObeyed });
  }
  if (word && or) {
    const condition = { ...wanted('term', NO_SUCH_WORD), orValues: [word] };
    const hasWord = (result: EngineResult): boolean => titleWords(result).includes(word);
    tests.push({ name: 'OR', condition, isObeyed: (results) => results.some(hasWord) });
  }
  const host = hostOf(first[0]?.url ?? '');
  const isThere = ({ url }: EngineResult): boolean => isOnSite(url, host);
  if (!first.every(isThere)) {
    tests.push(
      { name: 'site:', condition: wanted('site', host), isObeyed: (all) => !isEmpty(all) && all.every(isThere) },
      { name: '-site:', condition: excluded('site', host), isObeyed: (all) => !isEmpty(all) && !all.some(isThere) },
    );
  }
  const isWebPage = ({ url }: EngineResult): boolean => /(\/|\.html?)$/.test(new URL(url).pathname);
  if (first.some(isWebPage)) {
    const isObeyed = (results: Results): boolean | undefined =>
      isEmpty(results) ? undefined : results.filter(isWebPage).length < results.length / 2;
    tests.push({ name: 'filetype:', condition: wanted('filetype', 'pdf'), isObeyed });
  }
  return tests;
}

async function testPaging(
  engine: PreparedEngine,
  clause: readonly Condition[],
  first: CheckedResultPage,
): Promise<EngineCheck> {
  const { pageSize: step = first.count, cap = Infinity, cursors } = engine.limits;
  const isOnlyPage = first.more === false || step >= cap || (cursors === true && first.cursor === undefined);
  if (isOnlyPage) return { name: 'paging', passed: undefined };
  const { value: second } = await engine.page(clause, { page: 1, offset: step, cursor: first.cursor }, () => {});
  const isPromised = first.more === true || (first.exact === true && (first.total ?? 0) > first.count);
  if (second.count === 0) return { name: 'paging', passed: isPromised ? false : undefined };
  const seen = new Set(first.results.map(({ url }) => url));
  const fresh = second.results.filter(({ url }) => !seen.has(url));
  return { name: 'paging', passed: fresh.length > 0 };
}

async function runChecks(engine: PreparedEngine, { query }: PreviewContext, checks: EngineCheck[]): Promise<void> {
  const { limits } = engine;
  const firstPageOf = async (conditions: readonly Condition[]): Promise<CheckedResultPage> =>
    (await engine.page(conditions, { page: 0, offset: 0 }, () => {})).value;
  const terms = (query && normalForm(query)[0]?.include.filter(({ kind }) => kind === 'term')) ?? [];
  const clause = terms.length > 0 ? terms.map(({ value }) => wanted('term', value)) : [wanted('term', COMMON_WORD)];
  const first = await firstPageOf(clause);
  if (first.results.length === 0) return;

  checks.push(await testPaging(engine, clause, first));
  const queryWords = [COMMON_WORD, ...(query ? termsOf(query).flatMap(wordsOf) : [])];
  for (const { name, condition, isObeyed } of operatorTests(first.results, queryWords, limits)) {
    const conditions = [...clause, condition];
    if (!understands(limits, condition) || !fits(limits, conditions)) continue;
    try {
      checks.push({ name, passed: isObeyed((await firstPageOf(conditions)).results) });
    } catch (error) {
      const isRejected = error instanceof Halt && (error.fault === 'rewritten' || error.fault === 'refused');
      if (!isRejected) throw error;
      checks.push({ name, passed: false });
    }
  }
}

/** It takes at most nine requests, and any that the adapter needs to prepare. */
export async function testEngine(setup: EngineSetup, context: PreviewContext): Promise<SelfTest> {
  const client = new EngineClient(setup, context, { retries: false });
  const checks: EngineCheck[] = [];
  const problem = await problemDuring(async () => {
    await runChecks(await prepareEngine(setup, client), context, checks);
  }).finally(() => client.close());
  return { checks, problem, requests: client.requests, cost: costOf(setup, client.requests) };
}
