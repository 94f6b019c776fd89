import { entryOf } from '../../../system/maps.js';
import type { Study } from '../../study.js';
import { column, datetime, type Table } from '../../tables/table.js';
import { linksAt } from './page-texts.js';
import { traceOf } from './traces.js';

export type Edge = { source: string; target: string; trace: string };

/**
 * The time-labelled graph: each link between two pages with a cohort, and the rounds in which the first page matched
 * and had it (Bordino and others 2008, section 3.3). A link outlives its target for as long as it stays on its page.
 */
function* edgesOf(study: Study): Iterable<Edge> {
  const names = new Map<string, string>();
  for (const { cohort, url: name, urls } of study.pages())
    if (cohort >= 0) for (const { url } of urls) names.set(url, name);

  for (const page of study.pages()) {
    if (page.cohort < 0) continue;
    const own = traceOf(page.history);
    const linksIn = linksAt(study, page);
    const unlinked = Buffer.from(own.replaceAll('1', '0'));
    const traces = new Map<string, Buffer>();
    for (let t = own.indexOf('1'); t >= 0; t = own.indexOf('1', t + 1)) {
      for (const link of linksIn(t) ?? []) {
        const target = names.get(link);
        if (target && target !== page.url) entryOf(traces, target, () => Buffer.from(unlinked))[t] = own.charCodeAt(t);
      }
    }
    for (const [target, trace] of traces) yield { source: page.url, target, trace: trace.toString() };
  }
}

/** A trace as Gephi writes time: an interval for each run of rounds, which an unknown round does not break. */
function timesetOf(trace: string, dates: readonly string[]): string {
  const runs = Array.from(trace.matchAll(/1(?:[1?]*1)?/g), ({ 0: run, index }) => [
    dates[index],
    dates[index + run.length - 1],
  ]);
  return `<${runs.map((ends) => `[${ends.join(', ')}]`).join('; ')}>`;
}

export const links: Table = {
  name: 'links',
  rowFor: 'link between two pages with a cohort: an edge list for Gephi',
  columns: () => [
    column('source', 'string', 'The page with the link.'),
    column('target', 'string', 'The page to which it leads.'),
    column('label', 'string', 'Its trace. For each round: 1 where the link was there, 0 where not, ? for unknown.'),
    column('timeset', 'string', "The same as intervals between rounds' dates, for Gephi's timeline."),
  ],
  *rows(study) {
    const dates = study.rounds.map(({ date }) => datetime(date));
    for (const { source, target, trace } of edgesOf(study))
      yield { source, target, label: trace, timeset: timesetOf(trace, dates) };
  },
};
