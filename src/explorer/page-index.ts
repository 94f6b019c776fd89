import { FATES, type Fate } from '../analysis/classify/fates.js';
import type { Page } from '../analysis/classify/pages.js';
import { STATUSES, isCovered, type Status, type StatusCode } from '../analysis/classify/statuses.js';
import type { Study } from '../analysis/study.js';
import type { DocumentType } from '../model/document.js';
import { OUTCOMES, type Outcome } from '../model/outcome.js';
import { domainOf } from '../model/url.js';

/** As little of a page as a list needs in order to filter it. */
export interface IndexedPage {
  readonly id: number;
  /** Its earliest URL, then any others. */
  readonly urls: readonly [string, ...string[]];
  readonly type: DocumentType | undefined;
  readonly site: string;
  readonly domain: string;
  readonly cohort: number;
  /** For each round, a character for its outcome, its fate, its reason and each source's status. */
  readonly marks: string;
  /** For each round, the id of its text as last read. Absent if it never was. */
  readonly texts: readonly (number | undefined)[] | undefined;
}

// The places of the marks within a round.
const OUTCOME = 0;
const FATE = 1;
const REASON = 2;
const FIRST_STATUS = 3;

/** 0 for nothing, and otherwise one more than the value's place. */
const markOf = <T>(values: readonly T[], value: T | undefined): number => values.indexOf(value as T) + 1;

/** Every page's classes in every round, held in memory so that a list is filtered without reading the archive. */
export class PageIndex {
  readonly entries: readonly IndexedPage[];
  readonly sites = new Set<string>();
  private readonly reasons: string[] = [];
  private readonly stride: number;

  constructor(study: Study) {
    this.stride = FIRST_STATUS + study.sources.length;
    this.entries = Array.from(study.pages(), (page) => this.entryOf(page));
  }

  outcome(entry: IndexedPage, round: number): Outcome | undefined {
    return this.read(OUTCOMES, entry, round, OUTCOME);
  }

  fate(entry: IndexedPage, round: number): Fate | undefined {
    return this.read(FATES, entry, round, FATE);
  }

  reason(entry: IndexedPage, round: number): string | undefined {
    return this.read(this.reasons, entry, round, REASON);
  }

  status(entry: IndexedPage, round: number, source: number): Status | undefined {
    return this.read(STATUSES, entry, round, FIRST_STATUS + source);
  }

  covers({ marks }: IndexedPage, round: number, source: number): boolean {
    return isCovered(marks.charCodeAt(round * this.stride + FIRST_STATUS + source) as StatusCode);
  }

  private read<T>(values: readonly T[], { marks }: IndexedPage, round: number, field: number): T | undefined {
    const mark = marks.charCodeAt(round * this.stride + field);
    return mark > 0 ? values[mark - 1] : undefined;
  }

  private entryOf({ id, url, urls, address, site, type, cohort, history, fates, statuses }: Page): IndexedPage {
    const marks: number[] = [];
    let text: number | undefined;
    const texts = history.map((seen, t) => {
      if (seen?.reason && !this.reasons.includes(seen.reason)) this.reasons.push(seen.reason);
      marks.push(markOf(OUTCOMES, seen?.outcome), markOf(FATES, fates[t]), markOf(this.reasons, seen?.reason));
      for (const trail of statuses) marks.push(trail[t] ?? 0);
      text = seen?.text ?? text;
      return text;
    });
    this.sites.add(site);
    return {
      id,
      urls: [url, ...urls.filter((each) => each.id !== id).map((each) => each.url)],
      type,
      site,
      domain: domainOf(address),
      cohort,
      marks: String.fromCharCode(...marks),
      texts: text === undefined ? undefined : texts,
    };
  }
}
