// The library's types as release 1.0.0 declared them. Never edit this file.
import type { z } from 'zod';

export declare function classify(history: readonly Step[]): Classes[];

export interface Classes {
  readonly fate: Fate | null;
  readonly statuses: Readonly<Record<string, Status>>;
}

export interface Step {
  readonly outcome: Outcome;
  readonly sources?: readonly string[];
  readonly unfinished?: readonly string[];
  readonly asked?: readonly string[];
}

export declare function judgeDocument(
  body: Body,
  { query, match, ocr, readers }?: JudgeOptions,
): Promise<JudgedDocument>;

export interface JudgedDocument {
  readonly outcome: Outcome;
  readonly reason: string | null;
  readonly type: DocumentType;
  readonly reader: string;
  readonly found: readonly string[];
  readonly text: string;
}

export interface JudgeOptions {
  readonly query?: string;
  readonly match?: MatchMode;
  readonly ocr?: string;
  readonly readers?: readonly Reader[];
}

export declare function openWorkspace(dir?: string, options?: WorkspaceOptions): Workspace;

export interface RetryOptions {
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
  readonly assumeOnline?: boolean;
}

export interface RunOptions extends RetryOptions {
  readonly label?: string;
}

export interface Workspace {
  readonly dir: string;
  topics(): string[];
  define(name: string, topic: Readonly<Record<string, unknown>>): void;
  run(name: string, options?: RunOptions): Promise<RoundSummary>;
  retry(name: string, options?: RetryOptions): Promise<RoundSummary>;
  table(name: string, table: string, view?: View): AsyncIterable<Row>;
}

export interface WorkspaceOptions {
  readonly env?: Readonly<Record<string, string | undefined>>;
  readonly engines?: readonly Engine<any>[];
  readonly readers?: readonly Reader[];
}

export declare class BusyError extends RunError {}

export declare class InputError extends TopictrailError {}

export declare class RunError extends TopictrailError {}

export declare class TopictrailError extends Error {
  readonly advice: string | undefined;
  constructor(message: string, advice?: string, options?: ErrorOptions);
}

export declare const defineEngine: <Settings>(engine: Engine<Settings>) => Engine<Settings>;

export declare class EngineError extends Error {
  readonly name = 'EngineError';
  readonly fault: EngineFault;
  constructor(fault: EngineFault, detail: string);
}

export interface Engine<Settings = unknown> extends Omit<SourceDescription, 'kind' | 'needsUrl' | 'cap'> {
  readonly limits: EngineLimits;
  readonly settings?: z.ZodType<Settings> & Pick<z.ZodObject, 'shape'>;
  profile(url: string, settings: Settings): Pick<SourceProfile, 'index' | 'scope' | 'yields' | 'country' | 'language'>;
  prepare?(call: EngineCall<Settings>): Promise<Preparation<Settings>>;
  page(request: PageRequest, call: EngineCall<Settings>): Promise<ResultPage>;
}

export interface PageRequest {
  readonly query: string;
  readonly from?: string;
  readonly to?: string;
  readonly conditions: readonly Condition[];
  readonly page: number;
  readonly offset: number;
  readonly cursor?: string;
}

export interface ResultPage {
  readonly results: readonly EngineResult[];
  readonly more?: boolean;
  readonly cursor?: string;
  readonly total?: number;
  readonly exact?: boolean;
  readonly partial?: string;
}

export type Fate = (typeof FATES)[number];

export type Status = (typeof STATUSES)[number];

export interface View {
  readonly by?: 'page' | 'url';
  readonly unknownAs?: 'inaccessible';
  readonly types?: readonly DocumentType[];
  readonly sites?: readonly string[];
  readonly codes?: readonly string[];
  readonly withoutJudgements?: boolean;
  readonly beforeRejudging?: number;
  readonly from?: string;
  readonly asOf?: string;
  readonly fillGaps?: number;
  readonly timeZone?: string;
  readonly minorEdit?: number;
  readonly exact?: boolean;
  readonly dynamics?: boolean;
}

export type Row = Readonly<Record<string, Cell>>;

export interface Reader {
  readonly name: string;
  test(body: Body): boolean;
  read(body: Body): Reading | Promise<Reading>;
}

export interface Reading extends Omit<Extraction, 'type' | 'reader'> {
  readonly type?: DocumentType;
}

export interface Body {
  readonly bytes: Uint8Array;
  readonly contentType?: string;
  readonly name?: string;
}

export type DocumentType = (typeof DOCUMENT_TYPES)[number];

export type Outcome = (typeof OUTCOMES)[number];

export type Progress =
  | {
      readonly kind: 'started';
      readonly label: string;
      readonly resumed: boolean;
    }
  | {
      readonly kind: 'estimate';
      readonly source: string;
      readonly likely?: Spending;
      readonly most?: Spending;
    }
  | {
      readonly kind: 'searched';
      readonly search: Search;
    }
  | {
      readonly kind: 'warning';
      readonly message: string;
    }
  | {
      readonly kind: 'second-attempt';
      readonly count: number;
      readonly until: number;
    }
  | ({
      readonly kind: 'counts';
    } & Counts);

export interface RoundSummary {
  readonly label: string;
  readonly date: Date;
  readonly outcomes: Readonly<Record<Outcome, number>>;
  readonly unknownReasons: Readonly<Record<string, number>>;
  readonly searches: readonly Search[];
  readonly finished: boolean;
}

type MatchMode = 'words' | 'substring';

type EngineFault = 'throttled' | 'unavailable' | 'malformed' | 'quota' | 'key' | 'refused' | 'rewritten';

interface SourceDescription {
  readonly type: string;
  readonly kind: 'engine' | 'list' | 'crawl';
  readonly summary: string;
  readonly url?: string;
  readonly needsUrl: boolean;
  readonly key?: {
    readonly variable: string;
    readonly required: boolean;
    readonly from?: string;
  };
  readonly cap?: number;
  readonly price?: Cost;
  readonly budget?: number;
  readonly storageTerms?: string;
}

interface EngineLimits {
  readonly pageSize?: number;
  readonly cap?: number;
  readonly cursors?: boolean;
  readonly requestsPerSecond: number;
  readonly maxCharacters?: number;
  readonly maxWords?: number;
  readonly words?: 'quoted' | 'plus' | 'bare';
  readonly not?: string;
  readonly excludesPhrases?: boolean;
  readonly site?: boolean;
  readonly filetype?: boolean;
  readonly dates?: 'all' | 'some';
}

interface SourceProfile {
  readonly kind: 'engine' | 'list' | 'crawl';
  readonly vendor: string;
  readonly index: string;
  readonly scope: string;
  readonly country?: string;
  readonly language?: string;
  readonly yields?: string;
  readonly settings?: Readonly<Record<string, string | number | boolean>>;
}

interface EngineCall<Settings> {
  readonly url: string;
  readonly key: string | undefined;
  readonly settings: Settings;
  readonly fetch: (url: string, request?: EngineRequest) => Promise<EngineReply>;
}

interface Preparation<Settings> {
  readonly url?: string;
  readonly settings?: Settings;
  readonly limits?: Partial<EngineLimits>;
}

interface Condition {
  readonly kind: 'term' | 'site' | 'filetype' | 'since';
  readonly value: string;
  readonly negated: boolean;
}

interface EngineResult {
  readonly url: string;
  readonly title?: string;
  readonly snippet?: string;
  readonly date?: string;
}

declare const FATES: readonly ['trel', 'intermittent', 'disappeared', 'unknown'];

declare const STATUSES: readonly [
  'retrieved',
  'recovered',
  'missed',
  'forgotten',
  'uncovered',
  'unknown',
  'stale',
  'unchecked',
];

type Cell = string | number | boolean | null;

interface Extraction {
  readonly type: DocumentType;
  readonly reader: string;
  readonly charset?: string;
  readonly text: string;
  readonly title?: string;
  readonly shortfall?: Shortfall;
  readonly shortfallDetail?: string;
  readonly links?: readonly string[];
  readonly base?: string;
  readonly canonical?: string;
  readonly refresh?: string;
  readonly hasPasswordField?: boolean;
}

declare const DOCUMENT_TYPES: readonly [
  'html',
  'text',
  'xml',
  'pdf',
  'ps',
  'doc',
  'docx',
  'xls',
  'xlsx',
  'ppt',
  'pptx',
  'rtf',
  'odf',
  'epub',
  'archive',
  'image',
  'other',
];

declare const OUTCOMES: readonly ['match', 'no-match', 'inaccessible', 'unknown'];

interface Spending {
  readonly requests: number;
  readonly cost: Cost;
}

interface Search extends SearchResult {
  readonly source: string;
  readonly profile: SourceProfile;
}

interface Counts {
  readonly attempt: 1 | 2;
  readonly visited: number;
  readonly total: number;
  readonly matches: number;
  readonly searching: number;
  readonly searchRequests: number;
}

interface Cost {
  readonly amount: number;
  readonly currency: string;
}

interface EngineRequest {
  readonly params?: Readonly<Record<string, string | number | boolean | undefined>>;
  readonly headers?: Readonly<Record<string, string | undefined>>;
  readonly json?: unknown;
}

interface EngineReply {
  readonly status: number;
  readonly text: string;
  ok(): string;
  json(): unknown;
}

type Shortfall = keyof typeof SHORTFALLS;

interface SearchResult {
  readonly finished: boolean;
  readonly problem?: string;
  readonly answered?: boolean;
  readonly requests: number;
  readonly cost?: Cost;
  readonly noiseFloor?: number;
}

declare const SHORTFALLS: {
  readonly encrypted: 'The file is encrypted.';
  readonly textless: 'The file is a scan or an image, and holds no text.';
  readonly 'script-only': 'The page is empty until its scripts run.';
  readonly damaged: 'The file is damaged.';
  readonly 'partly-read': 'Only part of the text could be read.';
  readonly 'unsupported-type': 'No reader knows this type of file.';
  readonly 'reader-limit': 'Reading the file passed a limit on time, memory, expansion or nesting.';
};

export {};
