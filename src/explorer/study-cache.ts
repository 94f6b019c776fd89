import { join } from 'node:path';
import { statSync } from 'node:fs';
import type { Study, View } from '../analysis/study.js';
import { ArchiveReader, revisionOf } from '../archive/reader.js';
import { reportBody } from '../report/writers/html.js';
import type { Html } from '../report/writers/markup.js';
import { openStudy, type OpenStudy } from '../workspace/open-study.js';
import { reportStudy } from '../report/report-study.js';
import { judgementsFiles } from '../workspace/judgements/read.js';
import { archiveFolder, cacheFile, topicsFolder, type Workspace } from '../workspace/workspace.js';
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

interface Cached {
  readonly revision: string;
  readonly study: Promise<IndexedStudy>;
}

/** The studies being explored. Each is loaded once, and again when its archive, topic file or judgements change. */
export class StudyCache {
  private readonly cached = new Map<string, Cached>();

  constructor(
    private readonly workspace: Workspace,
    private readonly view: View,
  ) {}

  async get(name: string): Promise<IndexedStudy> {
    const revision = this.revisionOf(name);
    const known = this.cached.get(name);
    if (known?.revision === revision) return known.study;
    const study = this.unload(name).then(() => this.load(name));
    this.cached.set(name, { revision, study });
    // A failure may be temporary, so the next request tries again.
    study.catch(() => {
      if (this.cached.get(name)?.study === study) this.cached.delete(name);
    });
    return study;
  }

  async close(): Promise<void> {
    await Promise.all([...this.cached.keys()].map((name) => this.unload(name)));
  }

  private async unload(name: string): Promise<void> {
    const study = await this.cached.get(name)?.study.catch(() => undefined);
    study?.texts.close();
    study?.open.close();
  }

  /** Changes whenever anything that the explorer shows would. */
  private revisionOf(name: string): string {
    const { workspace } = this;
    const files = [`${name}.json`, ...judgementsFiles(workspace, name)].map((file) => [
      file,
      statSync(join(topicsFolder(workspace), file), { throwIfNoEntry: false })?.mtimeMs,
    ]);
    return JSON.stringify([files, revisionOf(archiveFolder(workspace, name))]);
  }

  private async load(name: string): Promise<IndexedStudy> {
    const open = openStudy(this.workspace, name);
    try {
      const { content } = await reportStudy(open, this.view);
      const report = await reportBody(content, (pages) => pages && pagesPath(name, pages));
      const study = open.study(this.view);
      const index = new PageIndex(study);
      for (const facts of new Set([open.archive, study.facts])) if (facts instanceof ArchiveReader) facts.release();
      const texts = new TextIndex(cacheFile(this.workspace, `${name}.sqlite`), open.archive);
      return { name, open, study, report, index, texts };
    } catch (error) {
      open.close();
      throw error;
    }
  }
}
