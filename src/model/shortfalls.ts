/** Why the text read from a document may not be all of it. Each is a reason for the outcome `unknown`. */
export const SHORTFALLS = {
  encrypted: 'The file is encrypted.',
  textless: 'The file is a scan or an image, and holds no text.',
  'script-only': 'The page is empty until its scripts run.',
  damaged: 'The file is damaged.',
  'partly-read': 'Only part of the text could be read.',
  'unsupported-type': 'No reader knows this type of file.',
  'reader-limit': 'Reading the file passed a limit on time, memory, expansion or nesting.',
} as const;

export type Shortfall = keyof typeof SHORTFALLS;
