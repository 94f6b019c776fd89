import type { TallyMaker } from '../analysis/scan.js';
import { lifespansPart } from './dynamics/lifespans.js';
import { dynamicsPart } from './dynamics/part.js';
import type { Part } from './model.js';
import type { Results } from './results.js';
import { codesPart } from './sections/codes.js';
import { contentPart } from './sections/content.js';
import { discoveryPart } from './sections/discovery.js';
import { enginesPart } from './sections/engines.js';
import { growthPart } from './sections/growth.js';
import { lossPart } from './sections/loss.js';
import { placesPart } from './sections/places.js';
import { answersPart, topPart } from './sections/samples.js';

/** Some sections of the report. To add one, write a file in sections/ and list it below. */
export interface ReportPart {
  /** The tallies that it reads from `results.scan`, beyond those behind `results.tables`. */
  readonly needs?: readonly TallyMaker[];
  /** It gives no section where it has nothing to show. */
  write(results: Results): Part | Promise<Part>;
}

/** In the order in which they are printed, between the findings and the methods. */
// prettier-ignore
export const PARTS: readonly ReportPart[] = [
  growthPart,
  lossPart,
  lifespansPart,
  enginesPart,
  topPart,
  answersPart,
  discoveryPart,
  placesPart,
  contentPart,
  codesPart,
  dynamicsPart,
];
