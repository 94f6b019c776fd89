// Apart from sample.ts, so that the command line can list these without loading the analysis.
export const STRATIFICATIONS = ['type', 'domain', 'site', 'cohort', 'fate'] as const;

/** What divides the pages into the strata of a sample. */
export type Stratification = (typeof STRATIFICATIONS)[number];
