import { isAbsent } from '../../sheets/cells.js';
import { faultAt, quoted, type Place } from '../../sheets/grid.js';
import type { Topic } from '../../workspace/topic.js';

const NAME = /^[\p{L}\p{N}][\p{L}\p{N}\p{M}._-]{0,63}$/u;
const REMEMBERED = 10_000;

/** Far more than any study has. A column of titles, taken for sources, would bring millions. */
const MOST_SOURCES = 500;

/** Reads cells that list sources. A name means the same source in any case, and under any of its former names. */
export class SourceNames {
  private readonly names = new Map<string, string>();
  private readonly lists = new Map<string, readonly string[]>();

  constructor(topic: Topic, recorded: Iterable<string>) {
    for (const name of recorded) this.names.set(name.toLowerCase(), name);
    for (const { name, formerNames } of topic.sources) {
      for (const each of [...formerNames, name]) this.names.set(each.toLowerCase(), name);
    }
  }

  in(place: Place, cell: string): readonly string[] {
    let list = this.lists.get(cell);
    if (!list) {
      const written = isAbsent(cell) ? [] : cell.split(/[\s,;|]+/).filter(Boolean);
      list = [...new Set(written.map((name) => this.meant(place, name)))];
      if (this.lists.size < REMEMBERED) this.lists.set(cell, list);
    }
    return list;
  }

  private meant(place: Place, written: string): string {
    if (!NAME.test(written)) {
      const advice = 'Use up to 64 letters, digits, dots, hyphens and underscores, with a space between sources.';
      throw faultAt(place, `${quoted(written)} cannot be a source's name.`, advice);
    }
    const name = this.names.get(written.toLowerCase()) ?? written;
    if (this.names.set(written.toLowerCase(), name).size <= MOST_SOURCES) return name;
    throw faultAt(place, `it names more than ${MOST_SOURCES} sources.`, 'Check that the column lists search engines.');
  }
}
