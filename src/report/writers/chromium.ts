// What only a browser can make of a report: a PDF file, and figures as PNG. It runs no script, and can reach nothing.
import type { Page } from 'playwright-core';
import { InputError, RunError, errorMessage } from '../../system/errors.js';
import type { Environment } from '../../system/secrets.js';
import { findChromium, hasPlaywright, launchChromium } from '../../visit/render/chromium.js';

/** Pixels for each of a figure's units. That is over 300 to the inch across a page. */
const PNG_SCALE = 3;

const PAGE_NUMBER =
  '<div style="width:100%;text-align:center;font:8px sans-serif"><span class="pageNumber"></span></div>';

export const canPrint = (env: Environment): boolean => hasPlaywright() && findChromium(env) !== undefined;

export function requirePrinter(env: Environment): void {
  if (canPrint(env)) return;
  const missing = hasPlaywright() ? 'no Chromium, Chrome or Edge was found' : 'playwright-core is not installed';
  throw new InputError(
    `A PDF is printed through Chromium, and ${missing}.`,
    'Install it, or name the browser in TOPICTRAIL_CHROMIUM. ' +
      'Or write the report as .html, and print that from any browser.',
  );
}

async function inBrowser<T>(env: Environment, use: (page: Page) => Promise<T>): Promise<T> {
  requirePrinter(env);
  const browser = await launchChromium(findChromium(env) as string, env).catch((cause: unknown) => {
    const advice = 'Where its sandbox cannot run, as in many containers, set TOPICTRAIL_CHROMIUM_SANDBOX=off.';
    throw new RunError(`Chromium did not start: ${errorMessage(cause).split('\n')[0]}`, advice, { cause });
  });
  try {
    const page = await browser.newPage({ javaScriptEnabled: false, deviceScaleFactor: PNG_SCALE });
    // The report of a long study may take a while to lay out.
    page.setDefaultTimeout(0);
    return await use(page);
  } finally {
    await browser.close();
  }
}

export const pdfOf = (html: string, env: Environment): Promise<Uint8Array> =>
  inBrowser(env, async (page) => {
    await page.setContent(html);
    const numbered = { displayHeaderFooter: true, headerTemplate: '<span></span>', footerTemplate: PAGE_NUMBER };
    return page.pdf({ format: 'A4', printBackground: true, outline: true, tagged: true, ...numbered });
  });

/** A picture of each of these SVG files. */
export const pngsOf = (svgs: readonly string[], env: Environment): Promise<Uint8Array[]> =>
  inBrowser(env, async (page) => {
    const pictures = [];
    for (const svg of svgs) {
      await page.setContent(`<!doctype html><body style="margin:0">${svg}`);
      const clip = await page.locator('body > svg').boundingBox();
      pictures.push(await page.screenshot({ fullPage: true, clip: clip ?? undefined }));
    }
    return pictures;
  });
