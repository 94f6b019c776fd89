import { z } from 'zod';
import { isUnanswered } from '../model/outcome.js';
import type { HostPause, Visit, VisitRequest, VisitSettings } from '../model/visit.js';

/** A batch of one host's URLs, with all that a worker needs in order to visit them. */
export interface Job {
  /** Unique among the jobs that this coordinator has given this worker. */
  readonly id: string;
  /** The id of the coordinator's membership. */
  readonly coordinator: string;
  /** How far the coordinator's clock is ahead of Redis's. Every time in a job or a visit is by that clock. */
  readonly skew: number;
  readonly settings: VisitSettings;
  readonly host: string;
  /** What the host is owed for requests that other machines made. */
  readonly pause: HostPause;
  readonly requests: readonly VisitRequest[];
}

/** A schema for every field of `T`. If `T` gains a field, the schema fails to compile, rather than drop the field. */
export type FieldSchemas<T> = { [Key in keyof Required<T>]: z.ZodType<T[Key]> };

export const validatorsShape = {
  payloadDigest: z.string().max(200),
  etag: z.string().optional(),
  lastModified: z.string().optional(),
};

const amount = z.number().nonnegative();

export const pauseSchema = z.object({ wait: amount, hold: amount } satisfies FieldSchemas<HostPause>);

export const jobSchema: z.ZodType<Job> = z.object({
  id: z.string(),
  coordinator: z.string(),
  skew: z.number(),
  settings: z.object({
    query: z.string().optional(),
    match: z.enum(['words', 'substring']),
    fetch: z.object({
      hostDelay: amount,
      timeout: amount,
      secondAttempt: amount,
      allowPrivate: z.boolean(),
      maxBytes: amount,
    } satisfies FieldSchemas<VisitSettings['fetch']>),
    ocr: z.string().optional(),
    render: z.boolean(),
  } satisfies FieldSchemas<VisitSettings>),
  host: z.string(),
  pause: pauseSchema,
  requests: z.array(
    z.object({
      url: z.string(),
      previous: z
        .object({ ...validatorsShape, finalUrl: z.string(), outcome: z.enum(['match', 'no-match']) })
        .optional(),
      earlier: z.object({ finalUrl: z.string(), title: z.string().optional(), text: z.string() }).optional(),
      robotsLongUnavailable: z.boolean().optional(),
    } satisfies FieldSchemas<VisitRequest>),
  ),
});

/**
 * Whether the visitor's own network would explain a visit: nothing answered, or only a proxy or a false certificate
 * did. A worker ends its job at such a visit, and the coordinator makes it again.
 */
export function isDoubtful({ verdict, reply, others }: Visit): boolean {
  if (isUnanswered(verdict.reason) || verdict.reason === 'tls') return true;
  const last = reply ?? others.at(-1);
  return last !== undefined && last.address === undefined && last.status >= 502 && last.status <= 504;
}
