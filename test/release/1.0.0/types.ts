// This file compiles only while today's types hold all that release 1.0.0 declared. promises.test.ts compiles it.
import type { z } from 'zod';
import type * as Today from '../../../dist/index.js';
import type * as Released from './index.js';

type Opaque = string | number | boolean | null | undefined | Date | Uint8Array | AbortSignal | z.ZodType;

/** The paths of the fields, parameters and union members of `Old` that `New` lacks. */
type Lost<Old, New, Path extends string> = unknown extends Old
  ? never
  : Old extends Opaque
    ? Old extends New
      ? never
      : Path
    : Old extends (...args: infer Args) => infer Result
      ? NonNullable<New> extends (...args: infer NewArgs) => infer NewResult
        ? LostFields<Args, NewArgs, Path, keyof Args & `${number}`> | Lost<Awaited<Result>, Awaited<NewResult>, Path>
        : Path
      : Old extends readonly (infer Item)[] | AsyncIterable<infer Item>
        ? NonNullable<New> extends readonly (infer NewItem)[] | AsyncIterable<infer NewItem>
          ? Lost<Item, NewItem, `${Path}[]`>
          : Path
        : LostFields<Old, Counterpart<Old, Exclude<New, Opaque | Promise<unknown>>>, Path, keyof Old & string>;

/** Progress events are compared kind by kind. */
type Counterpart<Old, New> = Old extends Released.Progress ? Extract<New, { kind: Old['kind'] }> : New;

type LostFields<Old, New, Path extends string, Key extends keyof Old & string> = [New] extends [never]
  ? Path
  : Key extends keyof New
    ? Lost<Old[Key], New[Key], `${Path}.${Key}`> | BecameOptional<Old[Key], New[Key], `${Path}.${Key}`>
    : `${Path}.${Key}`;

type BecameOptional<Old, New, Path> = undefined extends Old ? never : undefined extends New ? Path : never;

/** The compiler's error names whatever was lost. */
type None<Paths extends never> = Paths;

export type Kept = [
  None<Lost<typeof Released.classify, typeof Today.classify, 'classify'>>,
  None<Lost<typeof Released.judgeDocument, typeof Today.judgeDocument, 'judgeDocument'>>,
  None<Lost<typeof Released.openWorkspace, typeof Today.openWorkspace, 'openWorkspace'>>,
  None<Lost<Released.Classes, Today.Classes, 'Classes'>>,
  None<Lost<Released.Step, Today.Step, 'Step'>>,
  None<Lost<Released.JudgedDocument, Today.JudgedDocument, 'JudgedDocument'>>,
  None<Lost<Released.JudgeOptions, Today.JudgeOptions, 'JudgeOptions'>>,
  None<Lost<Released.RetryOptions, Today.RetryOptions, 'RetryOptions'>>,
  None<Lost<Released.RunOptions, Today.RunOptions, 'RunOptions'>>,
  None<Lost<Released.Workspace, Today.Workspace, 'Workspace'>>,
  None<Lost<Released.WorkspaceOptions, Today.WorkspaceOptions, 'WorkspaceOptions'>>,
  None<Lost<Released.BusyError, Today.BusyError, 'BusyError'>>,
  None<Lost<Released.InputError, Today.InputError, 'InputError'>>,
  None<Lost<Released.RunError, Today.RunError, 'RunError'>>,
  None<Lost<Released.TopictrailError, Today.TopictrailError, 'TopictrailError'>>,
  None<Lost<Released.Engine, Today.Engine, 'Engine'>>,
  None<Lost<Released.EngineError, Today.EngineError, 'EngineError'>>,
  None<Lost<Released.PageRequest, Today.PageRequest, 'PageRequest'>>,
  None<Lost<Released.ResultPage, Today.ResultPage, 'ResultPage'>>,
  None<Lost<Released.Fate, Today.Fate, 'Fate'>>,
  None<Lost<Released.Status, Today.Status, 'Status'>>,
  None<Lost<Released.View, Today.View, 'View'>>,
  None<Lost<Released.Row, Today.Row, 'Row'>>,
  None<Lost<Released.Reader, Today.Reader, 'Reader'>>,
  None<Lost<Released.Reading, Today.Reading, 'Reading'>>,
  None<Lost<Released.Body, Today.Body, 'Body'>>,
  None<Lost<Released.DocumentType, Today.DocumentType, 'DocumentType'>>,
  None<Lost<Released.Outcome, Today.Outcome, 'Outcome'>>,
  None<Lost<Released.Progress, Today.Progress, 'Progress'>>,
  None<Lost<Released.RoundSummary, Today.RoundSummary, 'RoundSummary'>>,
];

/** Whatever a program could pass in is still accepted, so no input has gained a required field. */
type Accepted<Old extends New, New> = Old;

export type Inputs = [
  Accepted<Released.Step, Today.Step>,
  Accepted<Released.JudgeOptions, Today.JudgeOptions>,
  Accepted<Released.View, Today.View>,
  Accepted<Released.Reader, Today.Reader>,
  Accepted<Released.Reading, Today.Reading>,
  Accepted<Released.Body, Today.Body>,
  Accepted<Released.ResultPage, Today.ResultPage>,
  Accepted<Released.Engine, Today.Engine>,
  Accepted<Omit<Released.RunOptions, 'onProgress'>, Today.RunOptions>,
  Accepted<Released.WorkspaceOptions, Today.WorkspaceOptions>,
  Accepted<Released.Engine<{ size: number }>, Parameters<typeof Today.defineEngine<{ size: number }>>[0]>,
  Accepted<ConstructorParameters<typeof Released.EngineError>, ConstructorParameters<typeof Today.EngineError>>,
  Accepted<ConstructorParameters<typeof Released.TopictrailError>, ConstructorParameters<typeof Today.TopictrailError>>,
];
