// A pool's worker that misbehaves on request.
import { writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { guard } from '../../dist/extract/isolation/guard.js';

const hoard = [];

export default guard(async ({ act, pidFile }) => {
  if (pidFile) writeFileSync(pidFile, String(process.pid));
  if (act === 'crash') process.kill(process.pid, 'SIGKILL');
  if (act === 'wait') await setTimeout(1500);
  if (act === 'hoard') for (let i = 0; i < 40; i++) hoard.push(Buffer.alloc(10e6, 1));
  if (act === 'hoard') await setTimeout(60_000);
  if (act === 'hang') for (;;);
  console.log('noise');
  return { pid: process.pid, key: process.env.BRAVE_API_KEY };
});
