import { capabilitiesOf } from '../model/search.js';
import { counted } from '../system/printable.js';
import { sumOf } from '../system/sum.js';
import type { Part } from './model.js';
import { ofRound, type Results } from './results.js';
import { seriesOf } from './sections/engine-figures.js';
import { standingsOf } from './sections/engines.js';
import {
  agree,
  capitalised,
  count,
  inRound,
  listed,
  percent,
  range,
  sentence,
  whole,
  type Phrase,
  type Selection,
  type Sentence,
} from '../analysis/wording.js';

const matchesIn = ({ tables }: Results, round: string): number => ofRound(tables.discovery, round)[0]?.matches ?? 0;

const unknownIn = ({ tables }: Results, round: string): number =>
  sumOf(ofRound(tables.growth, round), ({ unknown }) => unknown);

const cutShortIn = ({ tables }: Results, round: string): string[] =>
  ofRound(tables.searches, round).flatMap(({ source, finished }) => (finished === false ? source : []));

const units = ({ unit }: Results, value: number, pages: Selection, adjective = ''): Phrase => ({
  text: counted(value, adjective + unit),
  pages: value > 0 ? pages : undefined,
});

/** The fates, in the last round, of the pages that matched before it. */
function fatesOf({ tables, last }: Results): Record<'all' | 'gone' | 'changed' | 'returned' | 'unknown', number> {
  const rows = ofRound(tables.cohorts, last).filter(({ cohort }) => cohort !== last);
  return {
    all: sumOf(rows, (row) => row.trel + row.intermittent + row.inaccessible + row.noMatch + row.unknown),
    gone: sumOf(rows, (row) => row.inaccessible),
    changed: sumOf(rows, (row) => row.noMatch),
    returned: sumOf(rows, (row) => row.intermittent),
    unknown: sumOf(rows, (row) => row.unknown),
  };
}

function growth(results: Results): Sentence {
  const { first, last, sites, tables } = results;
  const was = matchesIn(results, first);
  const is = matchesIn(results, last);
  const now = { round: last, outcome: 'match' };
  if (first === last) {
    return sentence`${units(results, is, now)} on ${counted(sites.length, 'site')} matched ${inRound(last)}. Growth, loss and drift need a second round.`;
  }
  const before = units(results, was, { round: first, outcome: 'match' }, 'matching ');
  const span = sentence`from ${before} ${inRound(first)} to ${count(is, now)} ${inRound(last)}`;
  const smaller = is < was ? last : first;
  const doubt = unknownIn(results, smaller);
  if (is === was) return sentence`The topic held steady, ${span}.`;
  if (doubt >= Math.abs(is - was)) {
    return sentence`The count went ${span}, which is no finding: ${counted(doubt, 'outcome')} ${inRound(smaller)} ${agree(doubt, 'is', 'are')} unknown.`;
  }
  if (cutShortIn(results, smaller).length > 0) {
    return sentence`The count went ${span}, but a search was cut short ${inRound(smaller)}, so that round may have had more.`;
  }
  const by =
    was === 0 ? '' : is >= 2 * was ? ` ${(is / was).toFixed(1)}-fold,` : ` by ${percent(Math.abs(is - was) / was)},`;
  const caveat =
    tables.searches.some(({ change }) => change) &&
    ' The sources changed on the way, which may account for some of that.';
  return sentence`The topic ${is > was ? 'grew' : 'shrank'}${by} ${span}.${caveat}`;
}

function loss(results: Results): Sentence | undefined {
  const { last: round } = results;
  const { all, gone, changed, returned, unknown } = fatesOf(results);
  const known = all - unknown;
  if (known === 0) return undefined;
  const earlier = `${counted(known, `earlier ${results.unit}`)}${unknown > 0 ? ' whose fate is known' : ''}`;
  const by = inRound(round).replace(/^\w+/, 'by');
  const lost = { round, fate: 'disappeared' };
  const back =
    returned > 0 &&
    sentence` ${count(returned, { round, fate: 'intermittent' })} ${agree(returned, 'has', 'have')} come back after a lapse.`;
  if (gone + changed === 0) return sentence`Of ${earlier}, none had disappeared ${by}.${back}`;
  const inaccessible = count(gone, { ...lost, outcome: 'inaccessible' });
  const noMatch = sentence`${count(changed, { ...lost, outcome: 'no-match' })} no longer ${agree(changed, 'matches', 'match')}`;
  const how = sentence`${inaccessible} ${agree(gone, 'is', 'are')} inaccessible and ${noMatch}`;
  return sentence`Of ${earlier}, ${count(gone + changed, lost)} (${percent((gone + changed) / known)}) had disappeared ${by}: ${how}.${back}`;
}

function forgetting(results: Results): Sentence | undefined {
  const ranked = standingsOf(seriesOf(results, { engines: true })).filter(
    ({ forgettingRate }) => forgettingRate !== null,
  );
  const most = ranked[0];
  const least = ranked.at(-1);
  if (!most || !least) return undefined;
  const { unit } = results;
  if (most.forgettingRate === 0) return `No finished search dropped a ${unit} that still matches.`;
  const worst = ranked
    .filter(({ forgettingRate }) => forgettingRate === most.forgettingRate)
    .map(({ source }) => source);
  const rate = `${percent(most.forgettingRate)} of the ${unit}s that it had returned and that still matched`;
  if (ranked.length === 1) return `In an average round, ${most.source} forgot ${rate}.`;
  if (worst.length === ranked.length) return `The engines forgot alike: in an average round, each dropped ${rate}.`;
  const who =
    worst.length > 1 ? `engines that forgot most were ${listed(worst)}` : `engine that forgot most was ${most.source}`;
  return `The ${who}: in an average round ${worst.length > 1 ? 'each' : 'it'} dropped ${rate}, against ${percent(least.forgettingRate)} for ${least.source}.`;
}

function drift({ tables, last, unit }: Results): Sentence | undefined {
  const measured = ofRound(tables.drift, last).filter((row) => capabilitiesOf(row).showsCoverage && row.drift !== null);
  if (measured.length === 0) return undefined;
  const size = (row: (typeof measured)[number]): number => Math.abs(row.drift ?? 0);
  const [largest] = measured.filter((row) => size(row) > 0 && !row.withinNoise).sort((a, b) => size(b) - size(a));
  if (!largest)
    return `No measured drift ${inRound(last)} ${measured.some(size) ? 'passed the noise floor' : 'differed from zero'}.`;
  return (
    `The largest drift ${inRound(last)} was at ${largest.source}: its coverage of the ${counted(largest.panel, unit)} that ` +
    `matched in both of the last two rounds ${(largest.drift ?? 0) < 0 ? 'fell' : 'rose'} by ${(100 * size(largest)).toFixed(1)} points` +
    (largest.change === 'reconfigured' ? ', in the round in which it was reconfigured.' : '.')
  );
}

function revisiting(results: Results): Sentence | undefined {
  const { last: round } = results;
  const [row] = ofRound(results.tables.discovery, round);
  if (!row?.revisitOnly || !row.revisitOnlyLow) return undefined;
  const found =
    row.revisitOnly === row.revisitOnlyLow
      ? units(results, row.revisitOnly, { round, found: 'revisit' }, 'matching ')
      : `At least ${counted(row.revisitOnlyLow, `matching ${results.unit}`)}`;
  const share = percent(row.revisitOnlyLow / row.matches);
  const was = agree(row.revisitOnlyLow, 'was', 'were');
  const it = agree(row.revisitOnlyLow, 'it', 'them');
  return sentence`${found} (${share}) ${was} found only by revisiting: no source returned ${it} ${inRound(round)}.`;
}

/** With one round there is no change to tell of, so the findings compare the engines. */
function reach({ tables, first, last, unit }: Results): Sentence | undefined {
  const engines = tables.drift.filter((row) => capabilitiesOf(row).showsCoverage && row.finished && row.returned > 0);
  const [best, ...others] = engines.sort((a, b) => b.returned - a.returned);
  const worst = others.at(-1);
  if (first !== last || !best || !worst) return undefined;
  const size = Math.max(...tables.size.map(({ low }) => Math.floor(low)));
  return (
    `The engine ${best.source} returned ${percent(best.coverage)} of them, and ${worst.source} ${percent(worst.coverage)}.` +
    (size > best.matches ? ` The engines' overlap suggests that the topic has at least ${counted(size, unit)}.` : '')
  );
}

function trust(results: Results): Sentence {
  const { last: round, tables, study } = results;
  const others = ofRound(tables.reasons, round);
  const checked = matchesIn(results, round) + sumOf(others, ({ pages }) => pages);
  const unknown = unknownIn(results, round);
  const cut = cutShortIn(results, round);
  const searching =
    cut.length > 0
      ? `the search of ${listed(cut)} was cut short, so what ${agree(cut.length, 'it', 'they')} did not return is in doubt`
      : study.rounds.at(-1)?.searches.length
        ? 'every source was searched to its end'
        : 'no search is on record';
  const opening = `${capitalised(inRound(round))}, ${searching}.`;
  if (study.view.unknownAs)
    return `${opening} Unknown outcomes are counted as inaccessible, so losses are at their greatest.`;
  if (checked === 0) return opening;
  if (unknown === 0) return `${opening} Every ${results.unit} checked has a known outcome.`;
  const commonest = others.find(({ outcome }) => outcome === 'unknown')?.reason;
  const unjudged = sentence`${count(unknown, { round, outcome: 'unknown' })} (${percent(unknown / checked)})`;
  const why = commonest ? ` (most often: ${commonest})` : '';
  const notLost = `${agree(unknown, 'is', 'are')} not counted as lost`;
  return sentence`${opening} Of ${counted(checked, results.unit)} checked, ${unjudged} could not be judged${why}, and ${notLost}.`;
}

export function findingsOf(results: Results): Sentence[] {
  if (results.tables.totals.length === 0) {
    return [
      `Nothing in view has matched in ${counted(results.study.rounds.length, 'round')}, so there is nothing to chart.`,
      trust(results),
    ];
  }
  return [growth, reach, loss, forgetting, drift, revisiting, trust]
    .map((find) => find(results))
    .filter((found) => found !== undefined);
}

export function headlinesOf(results: Results): NonNullable<Part['headlines']> {
  const { first, last: round, tables, unit, sites } = results;
  if (tables.totals.length === 0) return [];
  const { gone, changed } = fatesOf(results);
  const { revisitOnly = null, revisitOnlyLow = null } = tables.discovery.at(-1) ?? {};
  const matching = {
    value: count(matchesIn(results, round), { round, outcome: 'match' }),
    label: `${agree(matchesIn(results, round), `${unit} matches`, `${unit}s match`)} ${round.length > 7 ? 'in the last round' : inRound(round)}`,
  };
  const unknown = {
    value: count(unknownIn(results, round), { round, outcome: 'unknown' }),
    label: 'could not be judged',
  };
  if (first === round)
    return [matching, { value: whole(sites.length), label: agree(sites.length, 'site', 'sites') }, unknown];
  const revisited = { text: range(revisitOnlyLow, revisitOnly, whole), pages: { round, found: 'revisit' } };
  return [
    matching,
    {
      value: count(
        sumOf(tables.totals, ({ pages }) => pages),
        { outcome: 'match' },
      ),
      label: 'matched in any round',
    },
    {
      value: count(gone + changed, { round, fate: 'disappeared' }),
      label: `${agree(gone + changed, 'has', 'have')} disappeared`,
    },
    revisitOnly === null ? unknown : { value: revisited, label: 'found only by revisiting' },
  ];
}
