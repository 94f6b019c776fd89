// A report is made in three steps. This file scans the study. compose.ts has each part in parts.ts turn the counts into
// paragraphs, tables and figures in no particular format (model.ts). writers/ then renders those as text, Markdown,
// HTML, PDF, LaTeX, JSON or a workbook. charts/ draws the figures, and is loaded only by the formats that show them.

import { Scan } from '../analysis/scan.js';
import type { Study, View } from '../analysis/study.js';
import { TABLES } from '../analysis/tables/catalog.js';
import type { ArchiveReader } from '../archive/reader.js';
import { REPORT_NEEDS, composeReport, type Subject } from './compose.js';
import { writable, type WritableReport } from './writers/catalog.js';
import { jsonReport, type JsonReport } from './writers/json.js';

/** What a report needs of an open study. */
export interface ReportSource {
  readonly topic: Pick<Subject, 'name' | 'description' | 'query' | 'match'>;
  readonly archive: ArchiveReader;
  study(view?: View): Study;
}

export type StudyReport = WritableReport<JsonReport>;

function subjectOf({ topic, archive }: ReportSource, study: Study, digest: string): Subject {
  // The rounds were judged by the query as it then stood, whatever the topic's file says now.
  const { query, match } = study.facts.rounds.at(-1)?.topic ?? topic;
  const { pagesOf: _, ...counts } = study.judgementCounts();
  return {
    name: topic.name,
    description: topic.description,
    query,
    match,
    openRound: archive.openRound?.label,
    discarded: archive.discarded.filter(({ date }) => date >= (study.rounds[0]?.date ?? 0)).map(({ label }) => label),
    digest,
    judgements: counts.rows > 0 ? { ...counts, digest: study.judgements.digest() } : undefined,
  };
}

export async function reportStudy(open: ReportSource, view: View = {}): Promise<StudyReport> {
  const study = open.study(view);
  const { scan, digest } = await Scan.withDigest(study, REPORT_NEEDS);
  const subject = subjectOf(open, study, digest);
  const report = await composeReport(subject, scan);
  const json = jsonReport(report, subject, study);
  return writable(report, json, {
    about: { Query: subject.query, Facts: subject.digest, Judgements: subject.judgements?.digest },
    columnsOf: (name) => TABLES.find((table) => table.name === name)?.columns(study),
  });
}
