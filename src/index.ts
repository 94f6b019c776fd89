// Everything here is promised to users: see docs/library.md. Add with care, and never remove.
export { classify, type Classes, type Step } from './library/classify.js';
export { judgeDocument, type JudgedDocument, type JudgeOptions } from './library/judge.js';
export {
  openWorkspace,
  type RetryOptions,
  type RunOptions,
  type OpenWorkspace as Workspace,
  type WorkspaceOptions,
} from './library/workspace.js';

export { BusyError, InputError, RunError, TopictrailError } from './system/errors.js';
export {
  defineAnswerEngine,
  defineEngine,
  EngineError,
  type Answer,
  type Engine,
  type PageRequest,
  type ResultPage,
} from './sources/engine.js';

export type { Fate } from './analysis/classify/fates.js';
export type { Status } from './analysis/classify/statuses.js';
export type { View } from './analysis/study.js';
export type { Row } from './analysis/tables/table.js';
export type { Reader, Reading } from './model/reader.js';
export type { Body, DocumentType } from './model/document.js';
export type { Outcome } from './model/outcome.js';
export type { Progress, RoundSummary } from './rounds/progress.js';
