// A thread of each reading process. It runs on while the main thread is stuck in a parser.
import { parentPort, workerData } from 'node:worker_threads';
import { errorCode } from '../../system/errors.js';
import { cpuSecondsUsed, type Notice } from './guard.js';

const parent = workerData as number;
let limits: { cpuDeadline: number; memoryBytes: number } | null = null;
let program: number | null = null;

function signal(pid: number, name: 'SIGKILL' | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch (error) {
    return errorCode(error) !== 'ESRCH';
  }
}

// Unix gives an orphan a new parent; Windows keeps the old number.
const isOrphan = (): boolean => process.ppid !== parent || !signal(parent, 0);

const isOverLimit = (): boolean =>
  limits !== null && (cpuSecondsUsed() > limits.cpuDeadline || process.memoryUsage.rss() > limits.memoryBytes);

parentPort?.on('message', (notice: Notice) => {
  if ('limits' in notice) limits = notice.limits;
  else program = notice.program;
});

setInterval(() => {
  if (!isOrphan() && !isOverLimit()) return;
  if (program !== null) signal(program, 'SIGKILL');
  signal(process.pid, 'SIGKILL');
}, 100);
