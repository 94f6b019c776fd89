import { COLOURS, FONT } from '../../report/charts/theme.js';
import { REPORT_STYLE } from '../../report/writers/style.js';

const CLASSES = Object.entries(COLOURS).map(([name, colour]) => `.is-${name} { --class: ${colour}; }`);

export const EXPLORER_STYLE = `${REPORT_STYLE}
${CLASSES.join('\n')}
body { padding-top: 0; }
.bar { display: flex; flex-wrap: wrap; gap: 0 22px; margin-bottom: 36px; border-bottom: 1px solid var(--rule); font-size: 14.5px; }
.bar a { margin-bottom: -1px; padding: 14px 0 12px; border-bottom: 2px solid transparent; color: var(--soft); text-decoration: none; }
.bar a:hover { color: var(--ink); }
.bar a:first-child { margin-right: auto; color: var(--ink); font-weight: 650; }
.bar a[aria-current] { border-color: var(--link); color: var(--ink); }
h1.modest { font-size: 30px; overflow-wrap: anywhere; }
h1 small { display: block; margin-top: 6px; color: var(--soft); font: 16px/1.4 ${FONT}; letter-spacing: 0; }
.address { color: var(--soft); font-size: 13.5px; overflow-wrap: anywhere; }
form { display: grid; grid-template-columns: repeat(4, minmax(0, 1fr)); gap: 10px 12px; align-items: end; margin: 20px 0 16px; }
label { color: var(--soft); font-size: 12.5px; }
label.across { grid-column: 1 / -1; }
input, select, button {
  width: 100%; height: 36px; padding: 0 10px; border: 1px solid var(--rule); border-radius: 6px;
  background: var(--paper); color: var(--ink); font: inherit; font-size: 14.5px;
}
button { border-color: var(--ink); background: var(--ink); color: var(--paper); font-weight: 600; cursor: pointer; }
.row { display: flex; flex-wrap: wrap; gap: 6px 18px; align-items: baseline; margin: 14px 0; font-size: 14px; }
.row .apart { margin-left: auto; }
.row.notice { white-space: normal; }
.key { display: flex; flex-wrap: wrap; gap: 2px 18px; }
.chip { padding: 3px 12px; border-radius: 20px; background: var(--wash); color: var(--ink); text-decoration: none; }
.notice { margin: 16px 0; padding: 12px 16px; border-radius: 8px; background: var(--wash); font-size: 14.5px; white-space: pre-wrap; }
pre.notice { overflow-x: auto; white-space: pre; font-size: 13.5px; }
.items { margin: 0; padding: 0; border-top: 1px solid var(--rule); list-style: none; }
.items > li { display: grid; grid-template-columns: minmax(0, 1fr) 250px; gap: 4px 24px; padding: 11px 0; border-bottom: 1px solid var(--rule); }
.items p { margin: 0; }
.items .cut { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.items .whole { overflow-wrap: anywhere; }
.items .passage { margin-top: 3px; font-size: 14px; overflow-wrap: anywhere; }
mark { border-radius: 2px; background: ${COLOURS['no-match']}55; color: inherit; }
.row + .note { margin: -6px 0 14px; }
.items a { text-decoration-color: transparent; }
.items a:hover { text-decoration-color: currentColor; }
.aside { color: var(--soft); font-size: 13px; }
.strip { display: flex; gap: 2px; height: 25px; align-items: center; }
.strip i { flex: 0 1 18px; height: 12px; border-radius: 2px; background: var(--class, var(--wash)); }
.strip i.now { height: 19px; }
.tag { white-space: nowrap; }
.tag::before { content: ''; display: inline-block; width: 10px; height: 10px; margin-right: 6px; border-radius: 2px; background: var(--class); }
.strip .is-unknown, .tag.is-unknown::before, .tag.is-unchecked::before { background: none; box-shadow: inset 0 0 0 1.5px var(--class); }
.timeline td, .timeline th { text-align: left; }
.timeline .statuses { min-width: 200px; white-space: normal; }
.timeline { margin-top: 24px; }
.episode { padding: 18px 0 8px; border-top: 1px solid var(--rule); }
h2 + .episode { padding-top: 0; border: 0; }
.episode h3 { display: flex; align-items: baseline; flex-wrap: wrap; gap: 2px 16px; margin: 0; font-size: 16px; }
.episode h3 span { font-weight: 400; }
.episode dl { grid-template-columns: 80px minmax(0, 1fr); margin: 8px 0; gap: 3px 20px; font-size: 14px; overflow-wrap: anywhere; }
.episode dt { color: var(--soft); font-weight: 400; }
.episode .row { margin: 8px 0; }
.diff { padding: 18px 20px; border: 1px solid var(--rule); border-radius: 8px; font-size: 15px; overflow-wrap: anywhere; }
.diff p { margin: 0 0 6px; white-space: pre-wrap; }
del, ins { padding: 1px 0; border-radius: 2px; text-decoration-thickness: 1px; }
del + ins { margin-left: 3px; }
del { background: ${COLOURS.disappeared}38; }
ins { background: ${COLOURS.match}38; text-underline-offset: 3px; }
.diff .skipped { margin: 8px 0; color: var(--soft); font-size: 13px; text-align: center; }
@media screen and (max-width: 620px) {
  .bar { margin-bottom: 24px; }
  h1.modest { font-size: 24px; }
  form { grid-template-columns: repeat(2, minmax(0, 1fr)); }
  input, select { font-size: 16px; }
  .items > li { grid-template-columns: minmax(0, 1fr); gap: 0; }
  .diff { padding: 12px; }
  .row .key { margin-left: 0; }
  .many-sources thead { display: none; }
  .many-sources tr { display: flex; flex-wrap: wrap; padding: 4px 0; border-bottom: 1px solid var(--rule); }
  .many-sources td:has(.statuses) { order: 1; width: 100%; padding: 0 0 4px; }
}
@media print {
  .bar, form, .chips, .action { display: none; }
  .items > li, .episode { break-inside: avoid; }
  nav.row { display: flex; }
  nav.row a { display: none; }
}
`;
