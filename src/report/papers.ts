/** The works whose measures a report may show, as its methods cite them. */
export const PAPERS = {
  barIlan: 'Bar-Ilan (2002, JASIST 53)',
  ntoulas: 'Ntoulas, Cho and Olston (2004, WWW Conference)',
  bordino: 'Bordino and others (2008, ICDM Workshops)',
  calzarossa: 'Calzarossa and Tessera (2008, Journal of Systems and Software 81)',
  brewington: 'Brewington and Cybenko (2000, IEEE Computer 33)',
} as const;

export type Paper = keyof typeof PAPERS;
