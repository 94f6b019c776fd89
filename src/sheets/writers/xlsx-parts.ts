import type { ZipEntry } from '../../system/zip.js';

const SCHEMAS = 'http://schemas.openxmlformats.org';
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const MEDIA = 'application/vnd.openxmlformats';

export const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
export const NAMESPACE = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;

/** Places in `STYLES`. A `literal` cell stays text even after it is edited. */
export const STYLE = { heading: 1, datetime: 2, literal: 3 } as const;

const STYLES = `<styleSheet ${NAMESPACE}>
<numFmts count="1"><numFmt numFmtId="164" formatCode="yyyy\\-mm\\-dd\\ hh:mm:ss"/></numFmts>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border/></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="4">
<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
<xf numFmtId="0" fontId="1" fillId="0" borderId="0" xfId="0" applyFont="1"/>
<xf numFmtId="164" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0" quotePrefix="1"/>
</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>`;

const part = (name: string, xml: string): ZipEntry => ({ name, content: [DECLARATION + xml] });

function relationships(name: string, targets: readonly (readonly [type: string, target: string])[]): ZipEntry {
  const each = targets.map(
    ([type, to], i) => `<Relationship Id="rId${i + 1}" Type="${RELATIONS}/${type}" Target="${to}"/>`,
  );
  return part(name, `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${each.join('')}</Relationships>`);
}

export const sheetPath = (place: number): string => `worksheets/sheet${place + 1}.xml`;

/** All that a workbook holds besides its sheets. */
export function partsAround(titles: readonly string[]): ZipEntry[] {
  const parts = [...titles.map((_, i) => ['worksheet', sheetPath(i)] as const), ['styles', 'styles.xml'] as const];
  const overrides = [...parts, ['sheet.main', 'workbook.xml']].map(
    ([type, path]) =>
      `<Override PartName="/xl/${path}" ContentType="${MEDIA}-officedocument.spreadsheetml.${type}+xml"/>`,
  );
  const sheets = titles.map((title, i) => `<sheet name="${title}" sheetId="${i + 1}" r:id="rId${i + 1}"/>`);
  return [
    part(
      '[Content_Types].xml',
      `<Types xmlns="${SCHEMAS}/package/2006/content-types">` +
        `<Default Extension="rels" ContentType="${MEDIA}-package.relationships+xml"/>` +
        `<Default Extension="xml" ContentType="application/xml"/>${overrides.join('')}</Types>`,
    ),
    relationships('_rels/.rels', [['officeDocument', 'xl/workbook.xml']]),
    relationships('xl/_rels/workbook.xml.rels', parts),
    part(
      'xl/workbook.xml',
      `<workbook ${NAMESPACE} xmlns:r="${RELATIONS}"><sheets>${sheets.join('')}</sheets></workbook>`,
    ),
    part('xl/styles.xml', STYLES),
  ];
}
