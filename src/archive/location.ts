// SQLite keeps recent changes in a log beside the database, and needs locks that really work. A network drive may not
// give it those, and a program that syncs a folder copies the two files at different moments.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { databaseFile } from './database.js';

const NETWORK_FILE_SYSTEMS =
  /^(nfs4?|cifs|smb3|smbfs|afs|9p|ceph|davfs|vboxsf|fuse\.(sshfs|rclone|s3fs|gcsfuse|gvfsd-fuse))$/;

/** How each service names its folder, or a file that it keeps there. */
const SYNC_SERVICES: readonly { readonly name: string; readonly folder?: RegExp; readonly marker?: string }[] = [
  { name: 'Dropbox', folder: /^Dropbox( \(.*\)|-.+)?$/, marker: '.dropbox.cache' },
  { name: 'OneDrive', folder: /^OneDrive( ?-.+)?$/ },
  { name: 'Google Drive', folder: /^(Google ?Drive(-.+)?|My Drive|Shared drives)$/ },
  { name: 'iCloud', folder: /^(Mobile Documents|iCloud ?Drive)$/ },
  { name: 'Box', folder: /^Box(-Box| Sync)$/ },
  { name: 'Nextcloud', folder: /^Nextcloud$/ },
  { name: 'ownCloud', folder: /^ownCloud$/ },
  { name: 'Syncthing', marker: '.stfolder' },
];

const MOUNTS = '/proc/self/mounts';

/** The type of the file system that holds a path, from Linux's list of mounts. */
export function fileSystemOf(path: string, mounts: string): string | undefined {
  const holders = mounts.split('\n').flatMap((line) => {
    const [, written = '', type] = line.split(' ');
    const point = written.replaceAll('\\040', ' ').replace(/\/?$/, '/');
    return type && `${path}/`.startsWith(point) ? { point, type } : [];
  });
  return holders.sort((a, b) => a.point.length - b.point.length).at(-1)?.type;
}

function isOnNetwork(path: string): boolean {
  // On Windows the real path of a mapped drive is \\server\share.
  if (path.startsWith('\\\\')) return true;
  return existsSync(MOUNTS) && NETWORK_FILE_SYSTEMS.test(fileSystemOf(path, readFileSync(MOUNTS, 'utf8')) ?? '');
}

function syncServiceOf(path: string): string | undefined {
  const name = path.split(/[\\/]/).at(-1) ?? '';
  const service = SYNC_SERVICES.find(
    ({ folder, marker }) => folder?.test(name) || (marker && existsSync(join(path, marker))),
  );
  return service?.name ?? (dirname(path) === path ? undefined : syncServiceOf(dirname(path)));
}

/** A warning if a folder is on a network drive or is synced, either of which can damage an archive in it. */
export function unsafeLocation(dir: string): string | undefined {
  if (!existsSync(dir)) return undefined;
  const path = realpathSync.native(dir);
  const service = syncServiceOf(path);
  if (!service && !isOnNetwork(path)) return undefined;
  return (
    `${dir} is ${service ? `synced by ${service}` : 'on a network drive'}, which can damage the database.\n` +
    'Keep the workspace on a local disk, and copy it there with "topictrail backup".'
  );
}

/** Whether a folder has an archive in it. Nothing is opened. */
export const holdsArchive = (dir: string): boolean => existsSync(databaseFile(dir));
