export type Role = 'workers' | 'coordinators';

/** All that we keep in Redis. Every key expires by itself. */
export const KEYS = {
  /** The live members of a role. Different versions find each other here, so its form must never change. */
  members: (role: Role): string => `topictrail:${role}`,
  /** The jobs that a worker has not taken yet. */
  jobs: (worker: string): string => `topictrail:jobs:${worker}`,
  /** The workers' messages that a coordinator has not read yet. */
  inbox: (coordinator: string): string => `topictrail:inbox:${coordinator}`,
  hostLease: (host: string): string => `topictrail:host:${host}`,
} as const;
