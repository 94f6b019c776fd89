import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import type { Browser } from 'playwright-core';
import type { Environment } from '../../system/secrets.js';
import { InputError } from '../../system/errors.js';

const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', 'microsoft-edge'];
const MAC_APPS = ['Chromium', 'Google Chrome', 'Microsoft Edge'];
const WINDOWS_APPS = [
  'Chromium/Application/chrome.exe',
  'Google/Chrome/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
];

function usualPlaces(env: Environment): string[] {
  const within = (folders: readonly (string | undefined)[], names: readonly string[]): string[] =>
    names.flatMap((name) => folders.flatMap((folder) => (folder ? [join(folder, name)] : [])));
  const path = (env['PATH'] ?? env['Path'] ?? '').split(delimiter);
  if (process.platform === 'win32') {
    const programs = ['LOCALAPPDATA', 'ProgramFiles', 'ProgramFiles(x86)'].map(
      (name) => env[name] ?? process.env[name],
    );
    return [
      ...within(
        path,
        COMMANDS.map((command) => `${command}.exe`),
      ),
      ...within(programs, WINDOWS_APPS),
    ];
  }
  const applications = ['/Applications', env['HOME'] && join(env['HOME'], 'Applications')];
  return [
    // A scheduler's PATH is short.
    ...within([...path, '/usr/bin', '/usr/local/bin', '/snap/bin', '/opt/google/chrome'], COMMANDS),
    ...within(
      applications,
      MAC_APPS.map((app) => `${app}.app/Contents/MacOS/${app}`),
    ),
  ];
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The browser that TOPICTRAIL_CHROMIUM names, or else the first Chromium, Chrome or Edge in the usual places. */
export function findChromium(env: Environment): string | undefined {
  const chosen = env['TOPICTRAIL_CHROMIUM'];
  return (chosen ? [chosen] : usualPlaces(env)).find(isFile);
}

/** Whether the optional package that drives Chromium is installed. */
export function hasPlaywright(): boolean {
  try {
    return Boolean(createRequire(import.meta.url).resolve('playwright-core'));
  } catch {
    return false;
  }
}

/** Throws unless pages can be rendered here. Call it before any work, so that no page is skipped. */
export function requireChromium(env: Environment): string {
  if (!hasPlaywright()) {
    throw new InputError(
      'Rendering is switched on, but the optional package playwright-core is not installed.',
      'Install topictrail again without --omit=optional, or switch rendering off.',
    );
  }
  const path = findChromium(env);
  if (path) return path;
  throw new InputError(
    'Rendering is switched on, but no Chromium was found.',
    'Install Chromium, Chrome or Edge, set TOPICTRAIL_CHROMIUM to its path, or switch rendering off.',
  );
}

/** Starts a browser that can reach nothing by itself: we answer its requests, and what we do not see fails. */
export async function launchChromium(executablePath: string, env: Environment): Promise<Browser> {
  const { chromium } = await import('playwright-core');
  return chromium.launch({
    executablePath,
    // Chromium cannot start its sandbox as root.
    chromiumSandbox: env['TOPICTRAIL_CHROMIUM_SANDBOX'] !== 'off' && process.getuid?.() !== 0,
    args: [
      '--host-resolver-rules=MAP * ~NOTFOUND',
      '--no-proxy-server',
      '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
      '--webrtc-ip-handling-policy=disable_non_proxied_udp',
      '--js-flags=--max-old-space-size=512',
    ],
    // The round decides what a signal means.
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  });
}
