// Hues from the colour-blind-safe palettes of Okabe and Ito, and of Paul Tol, in tones that show on white and on black.
// A figure therefore needs no dark variant: text and rules take `currentColor`.

export const GREY = '#8b929b';

/** A class has its colour everywhere. */
export const COLOURS = {
  match: '#2b7bba',
  trel: '#2b7bba',
  intermittent: '#12a17d',
  disappeared: '#d55e00',
  inaccessible: '#d55e00',
  'no-match': '#e9ae2f',
  retrieved: '#2b7bba',
  recovered: '#12a17d',
  missed: '#74c0ee',
  forgotten: '#c4609f',
  uncovered: '#d3c7a6',
  stale: '#d55e00',
  unchecked: GREY,
  unknown: GREY,
} as const;

const SERIES = ['#5566c4', '#ee7733', '#2fa89a', '#cc4c6c', '#b5a52f', '#4db5e8', '#a05bb5', '#8c6d4f'];

/** For things that are not classes, such as sources and types. */
export const seriesColour = (place: number): string => SERIES[place % SERIES.length] ?? GREY;

export const FONT = "system-ui, -apple-system, 'Segoe UI', Roboto, Helvetica, Arial, sans-serif";
export const FONT_SIZE = 12;

/** A chart across the page, and one on half of it or on a phone. */
export const WIDE = 832;
export const NARROW = 400;

export const isWide = (width: number): boolean => width > NARROW;

/** Roughly, as there is no browser to measure it. */
export const textWidth = (text: string): number =>
  (text.length + (text.match(/[\u2e80-\ud7ff\uff00-\uff60]/g)?.length ?? 0)) * FONT_SIZE * 0.58;

export const shortened = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, '')}…` : text;

export const percentTick = (share: number): string => `${Number((share * 100).toFixed(1))}%`.replace('-', '−');
