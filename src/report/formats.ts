import { extname } from 'node:path';
import { InputError } from '../system/errors.js';

/** Each format with its extensions, the usual one first. */
const EXTENSIONS = {
  text: ['.txt', '.text'],
  html: ['.html', '.htm'],
  md: ['.md', '.markdown'],
  json: ['.json'],
  pdf: ['.pdf'],
  tex: ['.tex'],
  xlsx: ['.xlsx'],
} as const;

export type ReportFormat = keyof typeof EXTENSIONS;

/** The formats that are text, and need no other program. */
export type TextFormat = Exclude<ReportFormat, 'pdf' | 'xlsx'>;

export const REPORT_FORMATS = Object.keys(EXTENSIONS) as ReportFormat[];

/** The format that a file's name asks for. A name with no extension, or with a date after its dot, asks for text. */
export function reportFormatOf(file: string): ReportFormat {
  const extension = extname(file).toLowerCase();
  const format = REPORT_FORMATS.find((each) => EXTENSIONS[each].some((known) => known === extension));
  if (format || !/^\.[a-z]/.test(extension)) return format ?? 'text';
  const known = REPORT_FORMATS.map((each) => EXTENSIONS[each][0]).join(', ');
  throw new InputError(
    `A report cannot be written as ${extension}.`,
    `Use one of ${known}, or give --format. Word and LibreOffice open the .html file.`,
  );
}
