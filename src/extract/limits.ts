const MB = 1024 * 1024;

export const LIMITS = {
  /** Processor time, so that a busy machine does not make a file seem to hang. */
  cpuSeconds: 30,
  cpuSecondsPerMegabyte: 2,
  memoryBytes: 1536 * MB,
  /** What the archives within one file may unpack to, in all. */
  expandedBytes: 256 * MB,
  members: 10_000,
  /** Files within files. */
  depth: 4,
  characters: 64 * MB,
  /** Larger pages and texts are read in the pool, where they do not hold up downloads. */
  inProcessBytes: 4 * MB,
  ocrPages: 100,
} as const;

export const cpuSecondsFor = (bytes: number): number => LIMITS.cpuSeconds + (LIMITS.cpuSecondsPerMegabyte * bytes) / MB;
