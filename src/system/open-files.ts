/** The database, the WARC file, logs, the readers' threads and Node itself need some too. */
const KEPT_FOR_OTHER_USES = 96;
const LEAST = 8;

interface Report {
  readonly userLimits?: { readonly open_files?: { readonly soft: number | 'unlimited' } };
}

let limit: number | undefined;

function openFileLimit(): number {
  // Otherwise the report looks up the host name of every open socket.
  Object.assign(process.report, { excludeNetwork: true });
  const soft = (process.report.getReport() as Report).userLimits?.open_files?.soft;
  return typeof soft === 'number' ? soft : Infinity;
}

/** How many sockets may be open at once, under the system's limit on this process's open files. */
export function mostSockets(): number {
  limit ??= openFileLimit();
  return Math.max(LEAST, limit - KEPT_FOR_OTHER_USES);
}
