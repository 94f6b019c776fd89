import { requireOcr } from '../extract/programs.js';
import type { Environment } from '../system/secrets.js';
import { requireChromium } from './render/chromium.js';

/**
 * Throws an `InputError` unless the programs that these settings need are installed. Call it before any work, so that
 * no scan or script-only page is skipped for want of one.
 */
export async function requireTools(
  { ocr, render }: { readonly ocr?: string; readonly render?: boolean },
  env: Environment,
): Promise<void> {
  if (ocr !== undefined) await requireOcr(ocr, env);
  if (render) requireChromium(env);
}
