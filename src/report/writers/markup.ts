import { createHash } from 'node:crypto';
import { html, raw } from 'hono/html';

/** Markup in which every value has been escaped. */
export type Html = ReturnType<typeof html>;

/** Allows one style sheet, and nothing else: no script, and no request. */
export const securityPolicy = (style: string): string =>
  `default-src 'none'; style-src 'sha256-${createHash('sha256').update(style).digest('base64')}'; ` +
  `img-src data:; base-uri 'none'; form-action 'self'`;

export async function wholePage(title: string, style: string, body: Html): Promise<string> {
  const page = html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="${securityPolicy(style)}" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title} · topictrail</title>
        <link rel="icon" href="data:," />
        ${raw(`<style>${style}</style>`)}
      </head>
      <body>
        ${body}
      </body>
    </html>`;
  // The page may be piped to a terminal.
  return `${String(await page).replace(/[^\P{Cc}\t\n]/gu, '\ufffd')}\n`;
}
