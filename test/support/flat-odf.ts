const NAMESPACES = Object.entries({
  office: 'office',
  text: 'text',
  style: 'style',
  table: 'table',
  draw: 'drawing',
  presentation: 'presentation',
  svg: 'svg-compatible',
  fo: 'xsl-fo-compatible',
})
  .map(([prefix, name]) => `xmlns:${prefix}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`)
  .join(' ');

/** An OpenDocument file as plain XML, from which LibreOffice makes every other format. */
export const flatOdf = (kind: string, body: string, styles = '') =>
  `<?xml version="1.0" encoding="UTF-8"?>
<office:document ${NAMESPACES} xmlns:dc="http://purl.org/dc/elements/1.1/" office:version="1.2"
 office:mimetype="application/vnd.oasis.opendocument.${kind}">${styles}
<office:body><office:${kind}>${body}</office:${kind}></office:body></office:document>`;

export const paragraph = (text: string, style = 'Standard') => `<text:p text:style-name="${style}">${text}</text:p>`;

export const textBox = (text: string, attributes = '') =>
  `<draw:frame ${attributes} svg:x="2cm" svg:y="2cm" svg:width="14cm" svg:height="2cm"><draw:text-box>${paragraph(text)}</draw:text-box></draw:frame>`;
