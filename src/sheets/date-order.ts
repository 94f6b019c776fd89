// Apart from dates.ts, so that the command line can list these without loading a library for dates.
export const DATE_ORDERS = ['day-first', 'month-first'] as const;

/** How to read a date such as 03/04/2025. */
export type DateOrder = (typeof DATE_ORDERS)[number];
