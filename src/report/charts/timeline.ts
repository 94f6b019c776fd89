import type { Markish, PlotOptions } from '@observablehq/plot';
import type { Round } from '../../model/facts.js';
import { evenly, type Canvas } from '../model.js';
import { isWide, shortened, textWidth } from './theme.js';

/** A chart has no room for more rounds than this. */
export const MOST_DRAWN = 200;
/** The margin for the vertical axis. */
const LEFT = 46;
/** With more rounds than this, the axis names dates and not rounds. */
const MOST_NAMED = 15;
/** With more than this, bars touch. */
const MOST_APART = 40;
/** A time between rounds of this many usual steps means that a round is missing. */
const GAP = 1.75;
/** A bar may grow to this many steps, so that rounds which are a little late leave no slit. */
const WIDEST_BAR = 1.15;
/** By this share of a step, a bar reaches under the next one. */
const OVERLAP = 0.12;

/** A horizontal axis on which rounds stand at their dates, so that rounds not collected leave a gap. */
export class Timeline {
  private readonly labels: readonly string[];
  private readonly times: number[] = [];
  private readonly places: ReadonlyMap<string, number>;
  /** The usual time between rounds. */
  private readonly step: number;
  private readonly namesDates: boolean;

  /** A long study is drawn at even steps, and at the rounds that are `notable`. */
  constructor(all: readonly Pick<Round, 'label' | 'date'>[], notable: ReadonlySet<string> = new Set()) {
    const even = new Set(evenly(all, MOST_DRAWN));
    const rounds = all.filter((round) => even.has(round) || notable.has(round.label));
    this.labels = rounds.map(({ label }) => label);
    this.places = new Map(this.labels.map((label, place) => [label, place]));
    // Rounds that share a date are moved apart by a few pixels, so that none hides another.
    const span = (rounds.at(-1)?.date ?? 0) - (rounds[0]?.date ?? 0);
    this.namesDates = rounds.length > MOST_NAMED && span > 0;
    const least = span / Math.max(150, 2 * rounds.length) || 1;
    for (const { date } of rounds) this.times.push(Math.max(date, (this.times.at(-1) ?? -Infinity) + least));
    const steps = this.times.slice(1).map((time, place) => time - this.time(place));
    this.step = steps.sort((a, b) => a - b)[Math.floor((steps.length - 1) / 2)] ?? 1;
  }

  get isDense(): boolean {
    return this.times.length > MOST_APART;
  }

  /** Whether a round is drawn. */
  has(round: string): boolean {
    return this.places.has(round);
  }

  at(round: string): number {
    return this.time(this.places.get(round) ?? 0);
  }

  /** Whether one round comes straight after the other, with none missing between them. */
  adjoins(before: string, round: string): boolean {
    const place = this.places.get(round) ?? 0;
    return this.labels[place - 1] === before && !this.followsGap(place);
  }

  /** The sides of a round's bar. */
  bar(round: string): { x1: number; x2: number } {
    const place = this.places.get(round) ?? 0;
    const time = this.time(place);
    const before = Math.min(WIDEST_BAR * this.step, time - (this.times[place - 1] ?? -Infinity));
    const after = Math.min(WIDEST_BAR * this.step, (this.times[place + 1] ?? Infinity) - time);
    // Each bar reaches under the next one. Edges that only meet show the paper between them as a hairline.
    const touchesNext = time + after >= (this.times[place + 1] ?? Infinity);
    const overlap = touchesNext ? OVERLAP * after : 0;
    if (this.isDense) return { x1: time - before / 2, x2: time + after / 2 + overlap };
    const half = Math.min(this.step, before, after) / 3;
    return { x1: time - half, x2: time + half };
  }

  /** A chart on this axis: its other options, with the axis and the gaps behind their marks. */
  plot({ Plot, width }: Canvas, { marks = [], marginRight = 16, ...options }: PlotOptions): PlotOptions {
    const margin = this.step * (this.times.length > 2 ? 0.58 : 2.2 / this.times.length);
    const start = this.time(0) - margin;
    const end = this.time(this.times.length - 1) + margin;
    const pixels = (time: number): number => ((time - start) / (end - start)) * (width - LEFT - marginRight);
    const gaps = this.times.flatMap((time, place) =>
      this.followsGap(place) ? { x1: this.time(place - 1) + this.step / 2, x2: time - this.step / 2 } : [],
    );
    const ticks = this.ticks(pixels, width - LEFT);
    const behind: Markish[] = [
      Plot.rect(gaps, { x1: 'x1', x2: 'x2', fill: 'currentColor', fillOpacity: 0.045 }),
      Plot.text(
        gaps.filter(({ x1, x2 }) => pixels(x2) - pixels(x1) > textWidth('no round') + 6),
        {
          x: ({ x1, x2 }) => (x1 + x2) / 2,
          text: () => 'no round',
          frameAnchor: 'top',
          lineAnchor: 'bottom',
          dy: -4,
          fontSize: 11,
          fillOpacity: 0.6,
        },
      ),
    ];
    return {
      height: isWide(width) ? 290 : 210,
      marginLeft: LEFT,
      marginRight,
      marginTop: 20,
      marginBottom: this.namesDates ? 36 : 28,
      ...options,
      x: {
        domain: [start, end],
        ...(this.namesDates
          ? { type: 'utc', tickSpacing: 70 }
          : { type: 'linear', ticks: [...ticks.keys()], tickFormat: (time: number) => ticks.get(time) }),
        tickSize: 4,
        label: null,
      },
      y: { grid: true, tickSize: 0, ticks: 5, label: null, ...options.y },
      marks: [...behind, ...marks],
    };
  }

  private time(place: number): number {
    return this.times[place] ?? 0;
  }

  private followsGap(place: number): boolean {
    return place > 0 && this.time(place) - this.time(place - 1) > GAP * this.step;
  }

  /** As many labels as fit, counting back from the latest. */
  private ticks(pixels: (time: number) => number, edge: number): Map<number, string> {
    const ticks = new Map<number, string>();
    let free = edge + 4;
    for (let place = this.times.length - 1; place >= 0; place -= 1) {
      const label = shortened(this.labels[place] ?? '', 16);
      const middle = pixels(this.time(place));
      const half = textWidth(label) / 2;
      if (middle + half > free || middle - half < -LEFT) continue;
      ticks.set(this.time(place), label);
      free = middle - half - 6;
    }
    return ticks;
  }
}
