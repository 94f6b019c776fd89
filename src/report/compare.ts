// Several topics side by side. It is a report like any other, and so has the same writers.
import { findingRow, findings as findingsTable, findingsOf } from '../analysis/findings/catalog.js';
import type { Finding } from '../analysis/findings/claim.js';
import { SURVIVAL_METHOD, halfLife } from '../analysis/findings/half-life.js';
import { loss } from '../analysis/findings/loss.js';
import { growthWithTemplates } from '../analysis/findings/template.js';
import { addressesTally, commonPagesOf, type Addresses } from '../analysis/measures/common-pages.js';
import { pairsOf } from '../analysis/measures/drift/source-sets.js';
import { birthsTally, type BirthRow } from '../analysis/measures/dynamics/births.js';
import { curveOf, livesTally, type Curve } from '../analysis/measures/survival/curves.js';
import { Scan } from '../analysis/scan.js';
import type { Study } from '../analysis/study.js';
import { ENGINE_NEEDS, engineRows, engines as enginesTable, type EngineRow } from '../analysis/tables/engines.js';
import { ROUND, column, type Column } from '../analysis/tables/table.js';
import { fullView, viewInWords } from '../analysis/view.js';
import { listed, percent, plain, range, whole } from '../analysis/wording.js';
import { DAY } from '../system/duration.js';
import { counted } from '../system/printable.js';
import { VERSION } from '../system/version.js';
import { figureOf, unitFor } from './charts/series.js';
import { seriesColour } from './charts/theme.js';
import { survivalSeries } from './dynamics/lifespans.js';
import { supported } from './dynamics/results.js';
import type { Block, Figure, Grid, Report, Section } from './model.js';
import { writable, type WritableReport } from './writers/catalog.js';

const CLAIMS = [growthWithTemplates, loss, halfLife];
const NEEDS = [...CLAIMS.flatMap(({ needs }) => needs), ...ENGINE_NEEDS, birthsTally, livesTally, addressesTally];

/** What is compared of one topic. It outlives the open study. */
export interface ComparedTopic {
  readonly name: string;
  readonly study: Pick<Study, 'rounds' | 'view'>;
  readonly digest: string;
  readonly findings: readonly Finding[];
  readonly births: readonly BirthRow[];
  readonly curve: Curve | undefined;
  readonly engines: readonly EngineRow[];
  readonly addresses: Addresses;
}

export async function comparedTopic(name: string, study: Study): Promise<ComparedTopic> {
  const { scan, digest } = await Scan.withDigest(study, NEEDS);
  const findings = await findingsOf(scan, CLAIMS);
  return {
    name,
    study,
    digest,
    findings,
    births: scan.resultOf(birthsTally),
    curve: supported(curveOf(scan.resultOf(livesTally), study)),
    engines: engineRows(scan),
    addresses: scan.resultOf(addressesTally),
  };
}

const daysWatched = ({ study: { rounds } }: ComparedTopic, t = rounds.length - 1): number =>
  ((rounds[t]?.date ?? 0) - (rounds[0]?.date ?? 0)) / DAY;

function topicsGrid(topics: readonly ComparedTopic[]): Grid {
  const rows = topics.map(({ name, study: { rounds }, births }) => [
    name,
    rounds.at(-1)?.topic.query ?? '',
    [...new Set([rounds[0]?.label, rounds.at(-1)?.label])].join(' to '),
    whole(rounds.length),
    whole(births[0]?.matches ?? null),
    whole(births.at(-1)?.matches ?? null),
  ]);
  const head = ['Topic', 'Query', 'Period', 'Rounds', 'First matches', 'Last matches'];
  return { kind: 'grid', title: 'The topics', head, labels: 3, rows };
}

function figuresOf(topics: readonly ComparedTopic[]): Figure[] {
  const unit = unitFor(Math.max(...topics.map((topic) => daysWatched(topic))));
  const matches = topics.map((topic, place) => ({
    name: topic.name,
    colour: seriesColour(place),
    points: topic.births.map((row, t) => ({ x: daysWatched(topic, t) / unit.days, y: row.matches })),
  }));
  const survival = topics.flatMap(({ name, curve }, place) =>
    curve ? { ...survivalSeries(curve, unit.days), name, colour: seriesColour(place) } : [],
  );
  const note = 'The counts include pages that only revisiting found. The findings compare like with like.';
  return [
    ...figureOf({ id: 'growth', title: 'Matching pages in each round', note }, [
      { kind: 'lines', amounts: true, xLabel: `Time since the first round, in ${unit.name}`, series: matches },
    ]),
    ...figureOf({ id: 'survival', title: 'The share of pages that survive to each age, with 95% bands' }, [
      survival.length > 0 && { kind: 'lines', most: 1, xLabel: `Age in ${unit.name}`, series: survival },
    ]),
  ];
}

function enginesGrid(topics: readonly ComparedTopic[]): Grid[] {
  const measured = topics
    .flatMap(({ name, engines }) => engines.map((row) => ({ name, ...row })))
    .filter(({ droppable }) => droppable > 0)
    .sort((a, b) => a.source.localeCompare(b.source, 'en'));
  const rows = measured.map((row, place) => [
    row.source === measured[place - 1]?.source ? '' : row.source,
    row.name,
    whole(row.droppable),
    range(row.dropRate, row.dropRateMost, percent),
    range(row.dropRateLow, row.dropRateHigh, percent),
  ]);
  const head = ['Engine', 'Topic', 'Could drop', 'Dropped', '95% interval'];
  const note = 'Rates are from one round to the next, so compare only topics whose rounds are equally far apart.';
  return rows.length > 0 ? [{ kind: 'grid', title: "Each engine's forgetting", note, head, labels: 2, rows }] : [];
}

const commonRowsOf = (topics: readonly ComparedTopic[]): Report['tables'][string] =>
  pairsOf(topics).map(([a, b]) => ({ topic: a.name, other: b.name, ...commonPagesOf(a.addresses, b.addresses) }));

function commonGrid(topics: readonly ComparedTopic[]): Grid {
  const rows = pairsOf(topics).map(([a, b]) => {
    const { pages, share, otherShare, lastRound } = commonPagesOf(a.addresses, b.addresses);
    return [a.name, b.name, whole(pages), percent(share), percent(otherShare), whole(lastRound)];
  });
  const head = ['Topic', 'Other', 'Ever matched both', 'Of the topic', 'Of the other', 'In both last rounds'];
  return { kind: 'grid', title: 'Pages in common', head, labels: 2, rows };
}

function methodsOf(topics: readonly ComparedTopic[]): Section {
  const used = topics.flatMap(({ findings }) => findings.map(({ method = SURVIVAL_METHOD }) => method));
  const methods = new Map([...used, SURVIVAL_METHOD].map(([name, text]) => [name, text]));
  const digests = topics.map(({ name, digest }) => [`The facts of ${name}`, digest] as const);
  return { id: 'methods', title: 'Methods', blocks: [{ kind: 'definitions', entries: [...methods, ...digests] }] };
}

function comparisonOf(topics: readonly ComparedTopic[]): Report {
  const blocks: Block[] = [topicsGrid(topics), ...figuresOf(topics), ...enginesGrid(topics), commonGrid(topics)];
  const rowsOf = (rows: (topic: ComparedTopic) => Report['tables'][string]): Report['tables'][string] =>
    topics.flatMap((topic) => rows(topic).map((row) => ({ topic: topic.name, ...row })));
  return {
    title: listed(topics.map(({ name }) => name)),
    extent: [counted(topics.length, 'topic'), ...viewInWords(topics[0]?.study.view ?? {})].join(' · '),
    headlines: [],
    findings: topics.flatMap(({ name, findings }) =>
      findings.length > 0
        ? findings.map(({ text }) => `${name}: ${plain(text)}`)
        : `${name}: No round has been finished.`,
    ),
    sections: [{ id: 'comparison', title: 'Side by side', blocks }, methodsOf(topics)],
    tables: {
      findings: rowsOf(({ findings }) => findings.map(findingRow)),
      matches: rowsOf(({ births }) => births.map(({ round, matches }) => ({ round, matches }))),
      engines: rowsOf(({ engines }) => engines),
      common: commonRowsOf(topics),
    },
  };
}

const COLUMNS: Readonly<Record<string, readonly Column[]>> = {
  findings: findingsTable.columns({ sources: [] }),
  matches: [ROUND, column('matches', 'integer', 'Pages that match.')],
  engines: enginesTable.columns({ sources: [] }),
  common: [
    column('other', 'string', 'The topic with which it is compared.'),
    column('pages', 'integer', 'Pages that ever matched both.'),
    column('share', 'number', "Their share of the topic's pages."),
    column('otherShare', 'number', "Their share of the other's pages."),
    column('lastRound', 'integer', 'Those that match in the last round of each.'),
  ],
};

export function compareTopics(topics: readonly ComparedTopic[]): WritableReport {
  const report = comparisonOf(topics);
  const json = {
    format: 1,
    version: VERSION,
    topics: topics.map(({ name, digest }) => ({ name, digest })),
    view: fullView(topics[0]?.study.view ?? {}),
    findings: report.findings.map(plain),
    tables: report.tables,
  };
  return writable(report, json, {
    about: Object.fromEntries(topics.map(({ name, digest }) => [`Facts of ${name}`, digest])),
    columnsOf: (table) => [column('topic', 'string', "The topic's name."), ...(COLUMNS[table] ?? [])],
  });
}
