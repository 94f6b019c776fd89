// What runs in each of the pool's processes.
import type { Body } from '../../model/document.js';
import type { Tools } from '../context.js';
import type { Format } from '../detect.js';
import { readBody } from '../read.js';
import { guard } from './guard.js';

export interface ExtractionJob {
  readonly body: Body;
  readonly format: Format;
  readonly tools: Tools;
}

export default guard(({ body, format, tools }: ExtractionJob) => readBody(body, format, tools));
