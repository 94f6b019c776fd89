export const REPORT_FORMATS = ['text', 'html', 'md', 'json'] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

const EXTENSIONS: Readonly<Record<ReportFormat, RegExp>> = {
  text: /\.txt$/i,
  html: /\.html?$/i,
  md: /\.(md|markdown)$/i,
  json: /\.json$/i,
};

/** The format that a file's name asks for. */
export const reportFormatOf = (file: string): ReportFormat | undefined =>
  REPORT_FORMATS.find((format) => EXTENSIONS[format].test(file));
