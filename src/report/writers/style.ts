import { FONT, WIDE } from '../charts/theme.js';

/** Sets each group's name over its rows, and not beside them. */
const stacked = (table: string): string => `
${table} .group { display: table-row; }
${table} tr:not(.group) > :first-child { display: none; }
${table} tr > :nth-child(2) { padding-left: 0; }`;

export const REPORT_STYLE = `
:root { color-scheme: light dark; --paper: #fff; --ink: #1b1f24; --soft: #59626d; --rule: #d9dde2; --wash: #f4f6f8; --link: #17629f; }
@media screen and (prefers-color-scheme: dark) {
  :root { --paper: #14171b; --ink: #e4e7eb; --soft: #9ea7b2; --rule: #333941; --wash: #1d2127; --link: #7dbdf2; }
}
* { box-sizing: border-box; }
html { -webkit-text-size-adjust: 100%; }
body {
  margin: 0 auto; padding: 48px 24px 80px; max-width: ${WIDE + 48}px;
  background: var(--paper); color: var(--ink); font: 16px/1.55 ${FONT}; overflow-wrap: break-word;
}
h1, h2 { font-family: Charter, 'Bitstream Charter', 'Sitka Text', Cambria, Georgia, serif; line-height: 1.15; letter-spacing: -.01em; }
h1 { margin: 0 0 10px; font-size: 42px; }
h2 { margin: 60px 0 20px; padding-top: 20px; border-top: 1px solid var(--rule); font-size: 27px; }
p { margin: 0 0 14px; }
a { color: var(--link); text-decoration: underline; text-decoration-color: color-mix(in srgb, currentColor 30%, transparent); text-underline-offset: 3px; }
a:hover { text-decoration-color: currentColor; }
code { padding: 2px 6px; border-radius: 4px; background: var(--wash); color: var(--ink); font: .88em ui-monospace, Menlo, Consolas, monospace; }
.kicker { margin-bottom: 8px; color: var(--soft); font-size: 12px; font-weight: 600; letter-spacing: .09em; text-transform: uppercase; }
.about { margin-bottom: 6px; color: var(--soft); }
.headlines { display: grid; grid-template-columns: repeat(auto-fit, minmax(150px, 1fr)); gap: 10px; margin: 26px 0; }
.headlines p { margin: 0; padding: 14px 16px; border-radius: 8px; background: var(--wash); color: var(--soft); font-size: 14px; line-height: 1.3; }
.headlines b { display: block; margin-bottom: 2px; color: var(--ink); font-size: 27px; font-weight: 650; letter-spacing: -.02em; }
.headlines a { color: inherit; }
.findings { margin: 24px 0; padding-left: 20px; }
.findings li { margin-bottom: 8px; padding-left: 4px; }
.findings li::marker { color: var(--soft); }
.contents { display: flex; flex-wrap: wrap; gap: 4px 20px; font-size: 14px; }
figure { margin: 0 0 44px; }
p + figure { margin-top: 26px; }
figcaption { margin-bottom: 10px; font-weight: 600; }
figcaption span, summary span, .printed span { color: var(--soft); font-weight: 400; }
.note, .numbers summary { margin: 10px 0 0; color: var(--soft); font-size: 13.5px; line-height: 1.45; }
summary { width: fit-content; cursor: pointer; }
.numbers summary { margin-top: 6px; }
.more > summary { margin-bottom: 10px; font-weight: 600; }
figure + .more { margin-top: -16px; }
.more + :is(figure, p, dl) { margin-top: 30px; }
.numbers .scroll { max-height: 420px; margin-top: 10px; overflow-y: auto; }
.numbers thead th { position: sticky; top: 0; background: var(--paper); }
.legend { display: flex; flex-wrap: wrap; gap: 2px 18px; margin: 0 0 6px; padding: 0; list-style: none; font-size: 13px; }
.legend li { display: flex; align-items: center; gap: 6px; }
.textures { position: absolute; }
.legend svg { flex: none; }
.chart svg { display: block; width: 100%; height: auto; overflow: visible; font-variant-numeric: tabular-nums; }
.chart svg a:hover { opacity: .7; }
.chart h3 { margin: 8px 0 0; font-size: 13.5px; font-weight: 600; }
.narrow, .printed { display: none; }
p.printed, .printed p { margin-bottom: 10px; font-weight: 600; }
.charts { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 6px 32px; }
.scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; border-block: 1.5px solid var(--ink); font-size: 14px; font-variant-numeric: tabular-nums; }
th, td { padding: 4px 0 4px 16px; font-weight: 400; text-align: right; vertical-align: baseline; white-space: nowrap; }
th:first-child, td:first-child { padding-left: 0; }
thead th { padding-block: 7px; border-bottom: 1px solid var(--soft); font-size: 13px; font-weight: 600; vertical-align: bottom; }
.wraps, td.words:last-child { white-space: normal; }
.group { display: none; }
.group th { padding-top: 8px; font-weight: 600; text-align: left; }
tbody + tbody { border-top: 1px solid var(--rule); }
tbody tr:hover { background: var(--wash); }
.words { text-align: left; }
${stacked('.stacked')}
dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: 6px 24px; margin: 20px 0 36px; font-size: 14.5px; }
dt { font-weight: 600; }
dd { margin: 0; }
@media screen and (max-width: 620px) {
  body { padding: 28px 16px 56px; }
  h1 { font-size: 32px; }
  h2 { margin-top: 44px; font-size: 23px; }
  .headlines b { font-size: 23px; }
  .wide { display: none; }
  .narrow { display: block; }
  .charts { grid-template-columns: minmax(0, 1fr); }
  table { font-size: 13px; }
  th, td { padding-left: 12px; }
  dl { display: block; }
  dd { margin-bottom: 8px; }
  ${stacked('.grouped')}
  .scroll {
    background: linear-gradient(to left, var(--paper) 30%, transparent) right / 48px 100% no-repeat local,
      linear-gradient(to left, var(--rule), transparent) right / 14px 100% no-repeat scroll;
  }
}
@page { margin: 18mm 16mm; }
@media print {
  body { max-width: none; padding: 0; zoom: .8; print-color-adjust: exact; }
  nav, nav.contents, .numbers:not([open]) { display: none; }
  .more::details-content { content-visibility: visible; }
  .more > summary { list-style: none; break-after: avoid; }
  h2 { margin-top: 28px; }
  h2, figcaption { break-after: avoid; }
  figure { margin-bottom: 26px; }
  figure:not(.long), .more:not(.long), .together, tr, dl { break-inside: avoid; }
  .note { break-before: avoid; }
  .printed { display: block; }
  figure:has(.printed) > figcaption, .more:has(.printed) > summary { display: none; }
  .scroll, .numbers .scroll { max-height: none; overflow: visible; }
  th, td { padding-block: 2px; }
  a { color: inherit; text-decoration: none; }
}
`;
