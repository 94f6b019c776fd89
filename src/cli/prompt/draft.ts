import { InputError } from '../../system/errors.js';
import type { Round } from '../../model/facts.js';
import { suggest } from '../../system/nearest.js';
import { describeSources, sourceSchema, type SourceDescription } from '../../sources/catalog.js';
import { saveToDotEnv } from '../../workspace/dot-env.js';
import { EDITOR_SCHEMA, writeEditorSchema } from '../../workspace/editor-schema.js';
import { validated } from '../../workspace/faults.js';
import { topicSchema } from '../../workspace/schema.js';
import { writeTopic, type WrittenTopic } from '../../workspace/topic-file.js';
import { requireSameQuery, type Topic } from '../../workspace/topic.js';
import type { Workspace } from '../../workspace/workspace.js';
import { roundsOf } from '../../schedule/due-work.js';

/** One of `sources` as it is written. In a topic that needs fixing, any key may hold anything. */
export type WrittenSource = Record<string, unknown>;

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  value instanceof Object && !Array.isArray(value);

export const stringsIn = (value: unknown): string[] => [value].flat().filter((each) => typeof each === 'string');

export const nameOf = ({ name, type }: WrittenSource): string => stringsIn([name, type])[0] ?? 'unnamed';

/** A topic while it is being defined. Nothing is written until `save`, and no key is lost that was not asked about. */
export class TopicDraft {
  readonly rounds: readonly Round[];
  /** What is to be saved in `.env`. */
  readonly settings: Record<string, string> = {};

  constructor(
    private readonly saved: Workspace,
    readonly name: string,
    // These keys come first in the file, in whatever order they are answered.
    public written: WrittenTopic = { description: undefined, query: undefined, sources: undefined },
  ) {
    this.rounds = roundsOf(saved, name);
  }

  /** The workspace as it will be once the draft is saved. */
  get workspace(): Workspace {
    return { ...this.saved, env: { ...this.saved.env, ...this.settings } };
  }

  /** The topic, or an `InputError` that says what is wrong with it. */
  topic(): Topic {
    const definition = validated(topicSchema(this.saved.engines), this.whole(), `The topic "${this.name}"`);
    const topic = { ...definition, name: this.name };
    requireSameQuery(topic, this.rounds);
    return topic;
  }

  text(key: string): string | undefined {
    return stringsIn(this.written[key])[0];
  }

  /** Sets keys within `alerts` or `fetch`. An object that is left empty is removed. */
  setWithin(key: 'alerts' | 'fetch', values: Record<string, unknown>): void {
    const entries = Object.entries({ ...this.within(key), ...values }).filter(([, value]) => value !== undefined);
    this.written[key] = entries.length > 0 ? Object.fromEntries(entries) : undefined;
  }

  within(key: 'alerts' | 'fetch'): Record<string, unknown> {
    const value = this.written[key];
    return isRecord(value) ? value : {};
  }

  get sources(): WrittenSource[] {
    return [this.written.sources]
      .flat()
      .flatMap((each): WrittenSource[] => (isRecord(each) ? [each] : stringsIn(each).map((type) => ({ type }))));
  }

  set sources(sources: WrittenSource[]) {
    this.written.sources = sources;
  }

  describe({ type }: WrittenSource): SourceDescription | undefined {
    return describeSources(this.saved.engines).find((each) => each.type === type);
  }

  isEngine(source: WrittenSource): boolean {
    return this.describe(source)?.kind === 'engine';
  }

  /** Throws unless this would be a valid source. */
  checkSource(source: WrittenSource): void {
    const { error } = sourceSchema(this.saved.engines).safeParse(source);
    if (error?.issues[0]) throw new InputError(error.issues[0].message);
  }

  /** Adds a source under a name that no other has. */
  addSource(source: WrittenSource, stem = nameOf(source)): void {
    const taken = new Set(this.sources.flatMap((each) => [nameOf(each), ...stringsIn(each.formerNames)]));
    let name = stem;
    for (let n = 2; taken.has(name); n += 1) name = `${stem}-${n}`;
    this.sources = [...this.sources, { name, ...source }];
  }

  sourceNamed(name: string): WrittenSource {
    const source = this.sources.find((each) => nameOf(each) === name);
    if (source) return source;
    throw new InputError(`"${this.name}" has no source "${name}".`, suggest(name, this.sources.map(nameOf)));
  }

  /** The source keeps its history, and may not take another's. */
  renameSource(from: string, to: string): void {
    const source = this.sourceNamed(from);
    const known = [...stringsIn(source.formerNames), from];
    const others = [
      ...this.sources.map(nameOf),
      ...this.rounds.flatMap(({ searches }) => searches.map((each) => each.source)),
    ];
    if (!known.includes(to) && others.includes(to)) {
      throw new InputError(`Another source is called "${to}", now or in an earlier round.`, 'Choose another name.');
    }
    this.checkSource({ type: 'list', urls: [], name: to });
    const formerNames = this.rounds.length > 0 ? known.filter((name) => name !== to) : [];
    const renamed = { ...source, name: to, formerNames: formerNames.length > 0 ? formerNames : undefined };
    this.sources = this.sources.map((each) => (nameOf(each) === from ? renamed : each));
  }

  /** The pages in the topic's first list. */
  get watched(): string[] {
    return stringsIn(this.sources.find(isWatchList)?.urls);
  }

  set watched(urls: string[]) {
    const [list, distinct] = [this.sources.find(isWatchList), [...new Set(urls)]];
    if (list) list.urls = distinct;
    else this.addSource({ type: 'list', urls: distinct }, 'watched');
    this.sources = this.sources.filter(
      (each) => !isWatchList(each) || stringsIn([each.urls, each.files].flat()).length > 0,
    );
  }

  /** A new schedule is given this computer's zone. An old one with none stays in UTC, so that its dates do not move. */
  setSchedule(schedule: string | undefined): void {
    const isFirst = schedule !== undefined && this.written.schedule === undefined;
    this.written.schedule = schedule;
    if (isFirst)
      this.written.timeZone ??= new Intl.DateTimeFormat().resolvedOptions().timeZone.replace('Etc/Unknown', 'UTC');
  }

  /** The topic is written last, so that a failure never leaves a topic whose API keys are missing. */
  save(): Topic {
    this.topic();
    saveToDotEnv(this.saved.dir, this.settings);
    writeEditorSchema(this.saved);
    return writeTopic(this.saved, this.name, this.whole());
  }

  /** As it will be written: with its schema first, and without the keys that were unset. */
  whole(): WrittenTopic {
    return JSON.parse(
      JSON.stringify({ $schema: EDITOR_SCHEMA, ...this.written, sources: this.written.sources ?? [] }),
    ) as WrittenTopic;
  }
}

const isWatchList = ({ type }: WrittenSource): boolean => type === 'list';
