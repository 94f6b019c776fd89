import { createRequire } from 'node:module';

/**
 * Loads a large CommonJS library. `import` would first scan all its source for the names of its exports, which for
 * tldts, ipaddr.js and axios adds a quarter of a second to every command's start.
 */
export const commonJs: (name: string) => unknown = createRequire(import.meta.url);
