import type { MiddlewareHandler } from 'hono';
import { securityPolicy } from '../report/writers/markup.js';
import { EXPLORER_STYLE } from './views/style.js';

// Any port will do, so that the explorer can be reached through an SSH tunnel.
const LOOPBACK = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

const HEADERS = {
  'Content-Security-Policy': `${securityPolicy(EXPLORER_STYLE)}; frame-ancestors 'none'`,
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'no-referrer',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Cross-Origin-Opener-Policy': 'same-origin',
  'X-DNS-Prefetch-Control': 'off',
  'Cache-Control': 'no-store',
};

/** A site can point its own name at 127.0.0.1 and then read what answers. The Host header gives it away. */
export const guard: MiddlewareHandler = async (context, next) => {
  for (const [name, value] of Object.entries(HEADERS)) context.header(name, value);
  if (!LOOPBACK.test(context.req.header('host') ?? '')) {
    return context.text('The explorer answers only as 127.0.0.1 or localhost.\n', 403);
  }
  if (context.req.method !== 'GET' && context.req.method !== 'HEAD') {
    return context.text('The explorer is read-only.\n', 405, { Allow: 'GET, HEAD' });
  }
  return next();
};
