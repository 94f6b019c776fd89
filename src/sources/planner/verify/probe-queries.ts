import { hostOf } from '../../../model/url.js';
import { createMatcher } from '../../../query/match.js';
import { fits, understands } from '../../client/spelling.js';
import type { Condition } from '../../engine.js';
import type { PlannerContext } from '../context.js';
import { conditionsOf, term, type Region } from '../region.js';
import { sketchOf, testFor } from '../sketch.js';
import type { ProbePhrase, PhraseChooser } from './phrases.js';

/** A probe of its own has room for a longer phrase, which also serves at an engine that ignores quotation marks. */
const FEWEST_WORDS = { shared: 2, alone: 4 } as const;

/** A page, with a phrase that should find it. */
export interface Target {
  readonly url: string;
  readonly phrase: ProbePhrase;
}

function testOf(condition: Condition): (url: string, text: string) => boolean {
  const { kind, value, negated } = condition;
  if (kind !== 'term') return (url) => testFor(condition)(sketchOf(url, ''));
  const matcher = createMatcher({ kind, value });
  return (_, text) => matcher.found(text).length > 0 !== negated;
}

/** Writes probes. Each holds a clause of the topic, so that what it finds is a result for the topic. */
export class ProbeQueries {
  private readonly context: PlannerContext;
  private readonly phrases: PhraseChooser;
  private readonly roots: readonly { root: Region; tests: ReturnType<typeof testOf>[] }[];
  private readonly rootsByUrl = new Map<string, Region | undefined>();

  constructor(context: PlannerContext, roots: readonly Region[], phrases: PhraseChooser) {
    this.context = context;
    this.phrases = phrases;
    this.roots = roots.map((root) => ({ root, tests: root.clause.map(testOf) }));
  }

  /** The first clause that our copy of a page satisfies. */
  rootOf(url: string): Region | undefined {
    if (this.rootsByUrl.has(url)) return this.rootsByUrl.get(url);
    const text = this.context.documents.text(url) ?? '';
    const root = this.roots.find(({ tests }) => tests.every((test) => test(url, text)))?.root;
    this.rootsByUrl.set(url, root);
    return root;
  }

  /** A page with another phrase for each try. There is none for a page without running text. */
  targetFor(url: string, tries: number, { alone }: { alone: boolean }): Target | undefined {
    const phrases = this.phrases.of(url, alone ? FEWEST_WORDS.alone : FEWEST_WORDS.shared);
    const phrase = phrases[tries % phrases.length];
    return phrase && { url, phrase };
  }

  /** One query for all these pages, unless it would be too long for the engine. */
  regionFor({ clause }: Region, [first, ...others]: readonly Target[]): Region | undefined {
    if (!first) return undefined;
    const { limits } = this.context;
    const phrases = { ...term(first.phrase.text), orValues: others.map(({ phrase }) => phrase.text) };
    // Engines are known to mishandle a phrase beside `site:`, so that is added only where the phrase cannot do alone.
    const site: Condition = { kind: 'site', value: hostOf(first.url), negated: false };
    const needsSite = others.length === 0 && !first.phrase.isOwn && understands(limits, site);
    const region = { clause, path: needsSite ? [site, phrases] : [phrases] };
    return fits(limits, conditionsOf(region)) ? region : undefined;
  }
}
