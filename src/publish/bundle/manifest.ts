import { createHash } from 'node:crypto';
import type { Content } from '../../system/atomic-file.js';
import type { ZipEntry } from '../../system/zip.js';

/** A file as a Frictionless data package lists it. */
export interface Resource {
  readonly name: string;
  readonly path: string;
  readonly bytes: number;
  readonly hash: string;
  readonly [property: string]: unknown;
}

/** Notes the size and digest of each file of a package as it passes on its way out. */
export class Manifest {
  readonly resources: Resource[] = [];

  /** The file is listed once it has been read to its end. */
  entry(path: string, content: Content, properties: object = {}): ZipEntry {
    return { name: path, content: this.measured(path, content, properties) };
  }

  private async *measured(path: string, content: Content, properties: object): AsyncIterable<string | Uint8Array> {
    const hash = createHash('sha256');
    let bytes = 0;
    for await (const piece of content) {
      hash.update(piece);
      bytes += Buffer.byteLength(piece);
      yield piece;
    }
    const name = path
      .replace(/.*\//, '')
      .toLowerCase()
      .replace(/[^a-z\d._-]/g, '-');
    const isTaken = this.resources.some((resource) => resource.name === name);
    const unique = isTaken ? `${this.resources.length}-${name}` : name;
    this.resources.push({ name: unique, path, ...properties, bytes, hash: `sha256:${hash.digest('hex')}` });
  }
}

export const asJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
