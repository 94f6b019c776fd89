import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';

// The system hands out ports from 32768 up, so one that a test lets go of there may be taken at once.
// Each test process has a range of its own below that.
const RANGE = 2500;
const FIRST = 12_000 + (Number(process.env.VITEST_POOL_ID ?? 0) % 8) * RANGE;
let turn = randomInt(RANGE);

/** A port of loopback that stays free while nothing of this test listens on it. */
export async function freePort() {
  for (let tries = 0; tries < RANGE; tries += 1) {
    const port = FIRST + (turn++ % RANGE);
    const probe = createServer().listen(port, '127.0.0.1');
    const taken = await once(probe, 'listening').then(
      () => false,
      () => true,
    );
    if (taken) continue;
    await once(probe.close(), 'close');
    return port;
  }
  throw new Error(`No port is free from ${FIRST} to ${FIRST + RANGE - 1}.`);
}
