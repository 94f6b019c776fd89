import { expect, test, vi } from 'vitest';
import { Downloads } from '../../src/rounds/collect/downloads.js';
import { systemClock } from '../../src/system/clock.js';

test('stopping a round releases a source that waits for a visit, and raises no error', async () => {
  const stop = new AbortController();
  const listen = vi.spyOn(stop.signal, 'addEventListener');
  const archive = {
    attempts: { originsWithoutRobotsSince: () => new Set() },
    urls: { idOf: () => 1 },
    write: (work) => work(),
  };
  const parts = { archive, queue: { hurry: () => true }, dispatcher: { capacity: 1 }, clock: systemClock, stop };
  const waiting = new Downloads(parts as never).visits(['http://a.example/']);
  // Through the signal, an error would come later, as an uncaught exception.
  expect(listen.mock.calls[0]![1]).not.toThrow();
  expect(await Promise.all(waiting)).toEqual([undefined]);
});
