import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Study, View } from '../analysis/study.js';
import { Snapshot } from '../archive/snapshot.js';
import { reportBody } from '../report/writers/html.js';
import type { Html } from '../report/writers/markup.js';
import { openStudy, type OpenStudy } from '../workspace/open-study.js';
import { reportStudy } from '../report/report-study.js';
import { judgementsFiles } from '../workspace/judgements-file.js';
import { archiveFolder, topicsFolder, type Workspace } from '../workspace/workspace.js';
import type { Searchable } from './filter.js';
import { PageIndex } from './page-index.js';
import { pagesPath } from './paths.js';
import { TextIndex } from './text-index.js';

/** A study with all that the explorer derives from it. */
export interface IndexedStudy extends Searchable {
  readonly name: string;
  readonly open: OpenStudy;
  readonly study: Study;
  readonly report: Html;
  readonly texts: TextIndex;
}

/** The studies being explored. Each is derived once, and again when a round lands or its files are edited. */
export class StudyCache {
  private readonly held = new Map<string, { readonly edition: string; readonly indexed: Promise<IndexedStudy> }>();

  constructor(
    private readonly workspace: Workspace,
    private readonly view: View,
  ) {}

  async take(name: string): Promise<IndexedStudy> {
    const edition = this.editionOf(name);
    const known = this.held.get(name);
    if (known?.edition === edition) return known.indexed;
    const indexed = this.discard(name).then(() => this.derive(name));
    this.held.set(name, { edition, indexed });
    // A failure may pass, so it is not kept.
    indexed.catch(() => this.held.get(name)?.indexed === indexed && this.held.delete(name));
    return indexed;
  }

  async close(): Promise<void> {
    await Promise.all([...this.held.keys()].map((name) => this.discard(name)));
  }

  private async discard(name: string): Promise<void> {
    const indexed = await this.held.get(name)?.indexed.catch(() => undefined);
    indexed?.texts.close();
    indexed?.open.close();
  }

  /** Changes whenever anything that the explorer shows would. */
  private editionOf(name: string): string {
    const { workspace } = this;
    const snapshot = new Snapshot(archiveFolder(workspace, name));
    snapshot.close();
    const files = [`${name}.json`, ...judgementsFiles(workspace, name)].map((file) => [
      file,
      statSync(join(topicsFolder(workspace), file), { throwIfNoEntry: false })?.mtimeMs,
    ]);
    const rounds = snapshot.rounds.map(({ label, closedAt, retriedAt }) => [label, closedAt, retriedAt]);
    return JSON.stringify([files, rounds, snapshot.rejudgings, snapshot.openRound?.label, snapshot.rejudgings.length]);
  }

  private async derive(name: string): Promise<IndexedStudy> {
    const open = openStudy(this.workspace, name);
    try {
      const { content } = await reportStudy(open, this.view);
      const report = await reportBody(content, (pages) => pages && pagesPath(name, pages));
      const study = open.study(this.view);
      const index = new PageIndex(study);
      for (const facts of new Set([open.snapshot, study.facts])) if (facts instanceof Snapshot) facts.release();
      const texts = new TextIndex(join(this.workspace.dir, '.cache', 'topictrail', `${name}.sqlite`), open.snapshot);
      return { name, open, study, report, index, texts };
    } catch (error) {
      open.close();
      throw error;
    }
  }
}
