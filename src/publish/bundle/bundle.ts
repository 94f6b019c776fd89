import { existsSync } from 'node:fs';
import type { View } from '../../analysis/study.js';
import { TABLES } from '../../analysis/tables/catalog.js';
import { viewInWords } from '../../analysis/view.js';
import { InputError } from '../../system/errors.js';
import { counted } from '../../system/printable.js';
import { VERSION } from '../../system/version.js';
import { withStudy, type OpenStudy } from '../../workspace/open-study.js';
import { reportStudy } from '../../report/report-study.js';
import { readWrittenTopic } from '../../workspace/topic-file.js';
import type { Workspace } from '../../workspace/workspace.js';
import { exportTable } from '../export.js';
import { saveFile, saveFolder, type Content } from '../../system/atomic-file.js';
import { zipped, type ZipEntry } from '../../system/zip.js';
import { keyRemover } from './keys.js';
import { Manifest, asJson } from './manifest.js';
import { readmeOf } from './readme.js';
import { waczOf } from './wacz.js';

export interface BundleOptions {
  /** Adds what the sites replied, as WACZ. */
  readonly evidence?: boolean;
  readonly view?: View;
  readonly signal?: AbortSignal;
  readonly onProgress?: (text: string) => void;
  readonly onWarning?: (text: string) => void;
}

const CSV = { profile: 'tabular-data-resource', format: 'csv', mediatype: 'text/csv', encoding: 'utf-8' };

async function* entriesOf(workspace: Workspace, open: OpenStudy, options: BundleOptions): AsyncIterable<ZipEntry> {
  const { topic, archive } = open;
  const { evidence = false, view = {}, onProgress } = options;
  const study = open.study(view);
  const created = new Date(workspace.clock.now()).toISOString();
  const manifest = new Manifest();
  const withoutKeys = keyRemover(workspace, [{ ...topic }, ...archive.rounds.map((round) => round.topic)]);
  async function* cleaned(content: Content): AsyncIterable<string> {
    for await (const piece of content) yield withoutKeys(String(piece));
  }
  const text = (path: string, content: Content, properties?: object): ZipEntry =>
    manifest.entry(path, cleaned(content), properties);

  // Other people's words go into a deposit only with the evidence, which holds them anyway.
  const tables = TABLES.filter(({ quotes }) => evidence || !quotes);
  for (const table of tables) {
    const { name, rowFor } = table;
    onProgress?.(`Writing the table ${name}`);
    const properties = {
      name,
      description: `A row for each ${rowFor}.`,
      ...CSV,
      schema: { fields: table.columns(study) },
    };
    yield text(`tables/${name}.csv`, exportTable(study, table, 'csv'), properties);
  }

  onProgress?.('Writing the report');
  const report = await reportStudy(open, view);
  yield text('report.html', [await report.write('html')], { mediatype: 'text/html' });
  // Frictionless takes any "report.json" for one of its own validation reports.
  yield text('results.json', [await report.write('json')], { mediatype: 'application/json' });
  // Who is told of a round is no part of the study, and nobody's business.
  const { alerts: _alerts, $schema: _schema, ...written } = readWrittenTopic(workspace, topic.name).written;
  yield text('topic.json', [asJson(written)], { mediatype: 'application/json' });
  const { digest } = report.json;
  const contents = {
    name: topic.name,
    study,
    digest,
    filters: viewInWords(view),
    tables,
    hasEvidence: evidence,
  };
  yield text('README.md', [readmeOf(contents)], { mediatype: 'text/markdown' });
  if (evidence) {
    onProgress?.('Writing the evidence');
    const unreadable = new Set<number>();
    const wacz = waczOf(archive, study, topic.name, created, unreadable);
    yield { ...manifest.entry('evidence.wacz', wacz, { mediatype: 'application/wacz' }), stored: true };
    if (unreadable.size > 0) {
      const message =
        `evidence.wacz lacks ${counted(unreadable.size, 'reply', 'replies')}, ` +
        'because a WARC file was lost or damaged. The tables are whole.';
      options.onWarning?.(message);
      yield text('MISSING-EVIDENCE.txt', [`${message}\n`], { mediatype: 'text/plain' });
    }
  }

  const description = {
    profile: 'data-package',
    name: topic.name.toLowerCase().replace(/[^a-z\d_-]/g, '-'),
    title: topic.name,
    description: topic.description,
    created,
    topictrail: { version: VERSION, asOf: study.rounds.at(-1)?.label, digest },
    resources: manifest.resources,
  };
  yield text('datapackage.json', [asJson(description)]);
  yield {
    name: 'SHA256SUMS',
    content: manifest.resources.map(({ hash, path }) => `${hash.replace(/.*:/, '')}  ${path}\n`),
  };
}

/** Writes a deposit for a data repository: a ZIP file if `out` ends in `.zip`, and otherwise a folder. */
export async function bundle(
  workspace: Workspace,
  name: string,
  out: string,
  options: BundleOptions = {},
): Promise<void> {
  await withStudy(workspace, name, (open) => {
    if (open.archive.rounds.length === 0)
      throw new InputError(`"${name}" has no finished round.`, `Run "topictrail run ${name}".`);
    // It may be the only copy of what was deposited.
    if (existsSync(out)) throw new InputError(`${out} exists already.`, 'Remove it, or give --out another name.');
    const entries = entriesOf(workspace, open, options);
    return /\.zip$/i.test(out)
      ? saveFile(out, zipped(entries), options.signal)
      : saveFolder(out, entries, options.signal);
  });
}
