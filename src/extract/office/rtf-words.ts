import { MAYBE_BREAK } from '../../model/document.js';

/**
 * Where a group's text goes. `fonts`, `field` and `property` are read for what they tell, and not shown as they are.
 */
export type Destination = 'flow' | 'aside' | 'hidden' | 'fonts' | 'field' | 'property';

const each = <Value>(names: string, value: Value): (readonly [string, Value])[] =>
  names.split(/\s+/).map((name) => [name, value]);

export const DESTINATIONS: ReadonlyMap<string, Destination> = new Map([
  ...each<Destination>(
    `colortbl stylesheet info pict objdata objclass objname listtable listoverridetable revtbl filetbl nonshppict
     nonesttables shprslt xe tc txe pntxta pntxtb ftnsep ftnsepc aftnsep aftnsepc template NeXTGraphic`,
    'hidden',
  ),
  ...each<Destination>(
    'header headerl headerr headerf footer footerl footerr footerf footnote annotation shptxt dptxbxtext',
    'aside',
  ),
  ['fonttbl', 'fonts'],
  ['fldinst', 'field'],
  ['sp', 'property'],
]);

/** Groups that are marked as safe to skip, but may hold text. */
export const ENTERED: ReadonlySet<string> = new Set(
  'shpinst shpgrp shp do ud nesttableprops moMath moMathPara'.split(' '),
);

export const CHARACTERS: ReadonlyMap<string, string> = new Map([
  ...each('par line sect page column row cell nestcell nestrow', '\n'),
  ...each('tab emspace enspace qmspace ~ bullet', ' '),
  ...each('super sub nosupersub chftn', MAYBE_BREAK),
  ...Object.entries({
    '\n': '\n',
    '\r': '\n',
    _: '-',
    emdash: '—',
    endash: '–',
    lquote: '‘',
    rquote: '’',
    ldblquote: '“',
    rdblquote: '”',
  }),
]);
