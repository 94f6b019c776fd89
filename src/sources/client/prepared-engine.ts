import { identify } from '../../model/url.js';
import type { EngineSetup } from '../engine-setup.js';
import {
  EngineError,
  type Condition,
  type EngineLimits,
  type PageRequest,
  type Preparation,
  type ResultPage,
} from '../engine.js';
import type { EngineClient, Spent } from './engine-client.js';
import { spell } from './spelling.js';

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

export async function prepareEngine(
  setup: EngineSetup,
  client: EngineClient,
  note: (spent: Spent) => void,
): Promise<PreparedEngine> {
  const { engine } = setup;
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
  return {
    limits,
    client,
    page: (conditions, position, noteCost) =>
      client.call(
        async (call) =>
          checked(await engine.page({ ...spell(limits, conditions), ...position }, { ...call, url, settings })),
        noteCost,
      ),
  };
}
