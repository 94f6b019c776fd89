export { ArchiveReader as Snapshot } from './reader.js';
