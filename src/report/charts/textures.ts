// A series must be known in grey print, and by readers who see colours otherwise. So each colour comes with a texture
// for areas and a dash for lines. svg.ts applies them to whatever is drawn, and no chart needs to know.
import { COLOURS, seriesColour } from './theme.js';

const TILE = 7;

/** The first series is plain, and has none. `marks` is a path in one tile. */
const TEXTURES: readonly { readonly marks: string; readonly dash: string }[] = [
  { marks: 'M-1 1l2-2M0 7l7-7M6 8l2-2', dash: '9 5' },
  { marks: 'M3.5 2.6v1.8', dash: '4 4' },
  { marks: 'M-1 6l2 2M0 0l7 7M6-1l2 2', dash: '12 4 1 4' },
  { marks: 'M0 3.5h7', dash: '18 5' },
  { marks: 'M0 0l7 7M0 7l7-7', dash: '7 4 1 4 1 4' },
  { marks: 'M3.5 0v7', dash: '5 4 5 10' },
  { marks: 'M0 3.5h7M3.5 0v7', dash: '16 4 5 4' },
];

const CLASSES = ['disappeared', 'intermittent', 'no-match', 'missed', 'forgotten', 'uncovered'] as const;
const SERIES = TEXTURES.map((_, place) => seriesColour(place + 1));

const BY_COLOUR = new Map(
  [CLASSES.map((name) => COLOURS[name]), SERIES].flatMap((colours) =>
    colours.map((colour, place) => [colour, TEXTURES[place]] as const),
  ),
);

const idOf = (colour: string): string => `texture-${colour.slice(1)}`;

/** The fill of an area. Where a page lacks `TEXTURE_DEFINITIONS`, it is the plain colour. */
export const fillOf = (colour: string): string => (BY_COLOUR.has(colour) ? `url(#${idOf(colour)}) ${colour}` : colour);

/** An attribute for a line, or nothing if it is solid. */
export function dashOf(colour: string): string {
  const dash = BY_COLOUR.get(colour)?.dash;
  return dash ? ` stroke-dasharray="${dash}"` : '';
}

const patterns = [...BY_COLOUR].map(
  ([colour, texture]) =>
    `<pattern id="${idOf(colour)}" width="${TILE}" height="${TILE}" patternUnits="userSpaceOnUse">` +
    `<path d="M0 0h${TILE}v${TILE}H0z" fill="${colour}"/>` +
    `<path d="${texture?.marks}" stroke="#fff" stroke-opacity=".6" stroke-width="1.2"/></pattern>`,
);

/** A file or a page needs this once. */
export const TEXTURE_DEFINITIONS = `<defs>${patterns.join('')}</defs>`;
