import type { Abstract, SearchLog } from '../../model/search-log.js';
import { identify } from '../../model/url.js';
import type { EngineSetup } from '../engine-setup.js';
import {
  EngineError,
  type Answer,
  type AnswerRequest,
  type Condition,
  type EngineLimits,
  type PageRequest,
  type Preparation,
  type ResultPage,
} from '../engine.js';
import type { EngineClient, Spent } from './engine-client.js';
import { shown, spell } from './spelling.js';

/** A result page whose URLs have been checked, and given their identities. */
export interface CheckedResultPage extends ResultPage {
  /** The results that the page held, with or without a usable URL. */
  readonly count: number;
}

/** An engine that is ready to be asked. */
export interface PreparedEngine {
  readonly limits: EngineLimits;
  readonly client: EngineClient;
  page(
    conditions: readonly Condition[],
    position: Pick<PageRequest, 'page' | 'offset' | 'cursor'>,
    note: (spent: Spent) => void,
  ): Promise<{ value: CheckedResultPage; spent: Spent }>;
  /** As `page`, for a query that is already spelled. */
  ask(request: PageRequest, note: (spent: Spent) => void): ReturnType<PreparedEngine['page']>;
  answer(request: AnswerRequest, note: (spent: Spent) => void): Promise<{ value: Answer; spent: Spent }>;
}

function checked(page: ResultPage): CheckedResultPage {
  const count = page.results.length;
  const results = page.results.flatMap(({ url: given, title, snippet, date }) => {
    const url = identify(given);
    return url ? [{ url, title, snippet, date }] : [];
  });
  // A link through the vendor's redirector stands for a page that would otherwise seem absent.
  const hasRelativeUrl = page.results.some(({ url }) => !URL.canParse(url));
  if (hasRelativeUrl || (count > 0 && results.length === 0)) throw new EngineError('malformed', 'a result has no URL');
  const isTotalPossible = (page.total ?? 0) >= count;
  return { ...page, results, count, total: isTotalPossible ? page.total : undefined };
}

function abstractsOf({ results, download = true }: ResultPage): Abstract[] {
  return results.flatMap(({ url: given, title, abstract }) => {
    const url = abstract === undefined ? undefined : identify(given);
    return url ? [{ url, title, text: `${title ?? ''}\n${abstract}\n`, insteadOfDownload: !download }] : [];
  });
}

/** Where there is no `log`, as in a preview, what the preparation costs is not stored. */
export async function prepareEngine(
  setup: EngineSetup,
  client: EngineClient,
  log?: SearchLog,
): Promise<PreparedEngine> {
  const { engine } = setup;
  let chunk: number | undefined;
  function note(spent: Spent): void {
    if (!log) return;
    chunk ??= log.open({ purpose: 'setup', query: '' });
    log.record(chunk, spent);
  }

  let learnt: Preparation<unknown> = {};
  const prepare = engine.prepare?.bind(engine);
  if (prepare) {
    const { value, spent } = await client.call(
      (call) => prepare({ ...call, url: setup.url, settings: setup.settings }),
      note,
      'preparation',
    );
    if (spent.requests) note(spent);
    learnt = value;
  }
  const { url = setup.url, settings = setup.settings } = learnt;
  const limits = { ...engine.limits, ...learnt.limits, ...setup.limits };
  client.adopt(url, limits.requestsPerSecond);

  async function ask(request: PageRequest, noteCost: (spent: Spent) => void): ReturnType<PreparedEngine['page']> {
    const { value, spent } = await client.call(async (call) => {
      const page = await engine.page(request, { ...call, url, settings });
      return { page: checked(page), abstracts: abstractsOf(page) };
    }, noteCost);
    return { value: value.page, spent: { ...spent, abstracts: value.abstracts } };
  }

  const begun = new Set<string>();
  return {
    limits,
    client,
    ask,
    answer: (request, noteCost) =>
      client.call(async (call) => {
        if (!engine.answers) throw new EngineError('refused', 'it answers no questions');
        return engine.answers.answer(request, { ...call, url, settings });
      }, noteCost),
    async page(conditions, position, noteCost) {
      const spelled = spell(limits, conditions);
      const query = shown(spelled);
      if (limits.firstPageFirst && position.page > 0 && !begun.has(query)) {
        const first = await ask({ ...spelled, page: 0, offset: 0 }, noteCost);
        noteCost(first.spent);
      }
      begun.add(query);
      return ask({ ...spelled, ...position }, noteCost);
    },
  };
}
