import { rankingsOf } from '../../analysis/measures/drift/rankings.js';
import { citationsTally, type Citations } from '../../analysis/measures/samples/citations.js';
import { medianStay, staysIn, topListsTally, type TopList } from '../../analysis/measures/samples/top-lists.js';
import {
  answerEngineRow,
  citationOverlapRows,
  citedSiteRows,
  type AnswerEngineRow,
  type CitationOverlapRow,
} from '../../analysis/tables/answers.js';
import { share } from '../../analysis/tables/table.js';
import { topRow, type TopRow } from '../../analysis/tables/top.js';
import { NONE, count, inRound, percent, points, range, whole, type Phrase } from '../../analysis/wording.js';
import { counted } from '../../system/printable.js';
import { paragraph, type Block, type Grid, type Section } from '../model.js';
import type { ReportPart } from '../parts.js';
import { ofRound, type Results } from '../results.js';

const MOST_ROUNDS = 8;
const MOST_SITES = 6;

/** Each source's last few rows, with its name only on the first. */
function bySource<R extends { source: string }>(
  rows: readonly R[],
  cellsOf: (row: R) => Phrase[],
  most = MOST_ROUNDS,
): Phrase[][] {
  return [...new Set(rows.map(({ source }) => source))].flatMap((name) =>
    rows
      .filter(({ source }) => source === name)
      .slice(-most)
      .map((row, place) => [place === 0 ? name : '', ...cellsOf(row)]),
  );
}

const noteOf = (...parts: (string | false)[]): string => parts.filter(Boolean).join(' ');

function topGrid({ study, unit }: Results, rows: readonly TopRow[]): Grid {
  const isProbed = rows.some(({ fellInRank, leftIndex }) => fellInRank || leftIndex);
  return {
    kind: 'grid',
    title: 'The top results, round by round',
    note: noteOf(
      `New: the share of its ${unit}s that the list before lacked. Rank overlap is 100% where the order is the same.`,
      isProbed &&
        `Of the ${unit}s that left the list, probes tell those that fell in rank from those that left the index.`,
      study.rounds.length > MOST_ROUNDS && `The last ${MOST_ROUNDS} rounds are shown; the top table has all.`,
    ),
    head: [
      'Engine',
      'Round',
      'Listed',
      'Dead',
      'Off topic',
      'Unknown',
      'New',
      'Rank overlap',
      ...(isProbed ? ['Fell', 'Left the index'] : []),
    ],
    labels: 2,
    rows: bySource(rows, ({ round, source, ...row }) => [
      round,
      count(row.pages, { round, source }),
      count(row.dead, { round, source, outcome: 'inaccessible' }),
      count(row.offTopic, { round, source, outcome: 'no-match' }),
      count(row.unknown, { round, source, outcome: 'unknown' }),
      percent(row.turnover),
      percent(row.rankOverlap),
      ...(isProbed ? [whole(row.fellInRank), whole(row.leftIndex)] : []),
    ]),
  };
}

/** How long pages stay in each list, and how alike two engines' lists are. */
function topSentences({ tables, last, unit }: Results, lists: readonly TopList[]): Block[] {
  const stays = staysIn(lists);
  const followed = new Set(lists.flatMap(({ source, before }) => (before ? source : [])));
  const lengths = [...followed].map((name) => {
    const median = medianStay(stays.filter(({ source }) => source === name));
    return median === undefined
      ? `At ${name}, most ${unit}s have stayed for as long as they could be followed.`
      : `At ${name}, half of the ${unit}s stay for ${counted(median, 'round')}${median > 1 ? ' or fewer' : ' only'}.`;
  });
  const isTop = (name: string): boolean => lists.some(({ source }) => source === name);
  const overlaps = ofRound(tables.overlap, last)
    .filter(({ source, other, rankOverlap }) => rankOverlap !== null && (isTop(source) || isTop(other)))
    .map(
      ({ source, other, rankOverlap }) =>
        `${source} and ${other} have a rank overlap of ${percent(rankOverlap)} ${inRound(last)}.`,
    );
  const text = [...lengths, ...overlaps].join(' ');
  return text ? [paragraph(text)] : [];
}

function answersGrid({ study, unit }: Results, rows: readonly AnswerEngineRow[]): Grid {
  const models = rows.filter(({ newModel }) => newModel).slice(-MOST_ROUNDS);
  return {
    kind: 'grid',
    title: 'Answers and their citations, round by round',
    note: noteOf(
      'Only answers that searched the Web count. ' +
        `Overlap is the share of their cited ${unit}s that two answers to one question have in common.`,
      rows.some(({ model }) => model) &&
        'The costs in this report may leave out tokens, which the answers table counts.',
      ...models.map(({ source, round, model }) => `‡ ${source} answered with ${model} ${inRound(round)}.`),
      study.rounds.length > MOST_ROUNDS &&
        `The last ${MOST_ROUNDS} rounds are shown; the answer-engines table has all.`,
    ),
    head: ['Engine', 'Round', 'Searched', 'Cited', 'Dead', 'Off topic', 'Unknown', 'Repeats overlap', 'Rounds overlap'],
    labels: 2,
    rows: bySource(rows, (row) => [
      row.round + (row.newModel ? ' ‡' : ''),
      `${whole(row.answers)} of ${whole(row.answers + row.notSearched + row.failed)}`,
      ...[row.cited, row.dead, row.offTopic, row.unknown].map(whole),
      percent(row.repeatOverlap),
      percent(row.roundOverlap),
    ]),
  };
}

/** What has become of each engine's earliest citations. */
function sinceSentences({ last, unit }: Results, rows: readonly AnswerEngineRow[]): Block[] {
  const followed = rows.filter((row) => row.followed > 0);
  return followed
    .filter((row) => row === followed.find(({ source }) => source === row.source))
    .map(({ source, round, followed: pages, goneSince, changedSince }) =>
      paragraph(
        `Of ${counted(pages, unit)} that ${source} cited ${inRound(round)} and that could be followed, ` +
          `${whole(goneSince)} had gone and ${whole(changedSince)} had changed ${inRound(last)}.`,
      ),
    );
}

function indexGrid({ last, unit }: Results, rows: readonly CitationOverlapRow[]): Grid {
  return {
    kind: 'grid',
    title: `Citations in the ordinary engines, ${inRound(last)}`,
    note:
      `Of the cited ${unit}s that match the query. ` +
      'A range spans those that the engine neither returned nor was shown to lack.',
    head: ['Answer engine', 'Engine', 'Cited', 'In its first ten', 'In its top', 'In its index'],
    labels: 2,
    rows: bySource(
      rows,
      ({ other, cited, inFirstTen, returned, absent }) => [
        other,
        whole(cited),
        inFirstTen === null ? NONE : percent(share(inFirstTen, cited)),
        absent === null ? percent(share(returned, cited)) : NONE,
        absent === null ? NONE : range(share(returned, cited), share(cited - absent, cited), percent),
      ],
      Infinity,
    ),
  };
}

function sitesGrid({ last: round }: Results, latest: readonly Citations[]): Grid {
  const rows = latest.flatMap(({ source, answers, sites }) => {
    const marked = sites.map((site) => ({
      ...site,
      isClear: site.change !== undefined && site.change.low * site.change.high > 0,
    }));
    const clear = marked.filter(({ isClear }) => isClear).slice(0, MOST_SITES);
    return marked
      .filter((site, place) => place < MOST_SITES || clear.includes(site))
      .map((site) => ({ ...site, source, of: answers.length }));
  });
  return {
    kind: 'grid',
    title: `The sites that are cited most, or have clearly gained or lost, ${inRound(round)}`,
    note:
      'The change is in points, since the round before. ' +
      '* marks one that is larger than the variation between repeats explains.',
    head: ['Engine', 'Site', 'Answers that cite it', 'Change'],
    labels: 2,
    rows: bySource(
      rows,
      ({ source, site, answers, of, change, isClear }) => [
        { text: site, pages: { source, site } },
        `${whole(answers)} of ${whole(of)}`,
        (isClear ? '* ' : '') + points(change?.estimate ?? null),
      ],
      Infinity,
    ),
    detail: true,
  };
}

export const topPart: ReportPart = {
  needs: [topListsTally],
  write(results) {
    const lists = results.scan.resultOf(topListsTally);
    if (lists.length === 0) return { sections: [] };
    const rows = lists.map((list) => topRow(results.study, list));
    const blocks = [topGrid(results, rows), ...topSentences(results, lists)];
    return { sections: [{ id: 'top', title: 'The top of the rankings', blocks }], tables: { top: rows } };
  },
};

export const answersPart: ReportPart = {
  needs: [citationsTally],
  write(results) {
    const { study, scan } = results;
    const rounds = scan.resultOf(citationsTally);
    if (rounds.length === 0) return { sections: [] };
    const rows = rounds.map((round) => answerEngineRow(study, round));
    const latest = rounds.filter(({ t, cited }) => t === study.rounds.length - 1 && cited.length > 0);
    const rankings = rankingsOf(study);
    const overlaps = rounds.flatMap((round) => citationOverlapRows(study, round, rankings));
    const lastOverlaps = ofRound(overlaps, results.last).filter(({ cited }) => cited > 0);
    const blocks = [
      answersGrid(results, rows),
      ...sinceSentences(results, rows),
      ...(lastOverlaps.length > 0 ? [indexGrid(results, lastOverlaps)] : []),
      ...(latest.length > 0 ? [sitesGrid(results, latest)] : []),
    ];
    const section: Section = { id: 'answers', title: 'What the answer engines cite', blocks };
    const sites = rounds.flatMap((round) => citedSiteRows(study, round));
    return {
      sections: [section],
      tables: { 'answer-engines': rows, 'citation-overlap': overlaps, 'citation-sites': sites },
    };
  },
};
