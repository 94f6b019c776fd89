import type { Body } from '../../model/document.js';
import type { Format } from '../detect.js';
import { readBody } from '../read.js';
import { guard } from './guard.js';

export interface Job {
  readonly body: Body;
  readonly format: Format;
  readonly ocr?: string;
}

export default guard(({ body, format, ocr }: Job) => readBody(body, format, ocr));
