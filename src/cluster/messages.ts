import { z } from 'zod';
import { digestOf } from '../system/digest.js';
import { DOCUMENT_TYPES, SHORTFALLS, type Extraction, type ShortfallReason } from '../model/document.js';
import { FAILURES, type Failure } from '../model/failures.js';
import type { HttpExchange } from '../model/http.js';
import { isRead, type Verdict } from '../model/outcome.js';
import type { HostPause, Visit, VisitRequest } from '../model/visit.js';
import { pauseSchema, validatorsShape, type FieldSchemas } from './job.js';

/** What a worker says of a job: a visit, or else that the job is over, perhaps for a `problem`. */
export interface WorkerMessage<Content = Visit> {
  readonly job: string;
  readonly visit?: Content;
  /** What the job's host is owed after the visit. */
  readonly pause?: HostPause;
  readonly problem?: string;
}

/** A visit as it came from Redis: JSON, and the bytes of its exchanges. */
export interface Unchecked {
  readonly json: unknown;
  readonly bytes: Buffer;
}

/** A frame starts with the length of its JSON and that of the bytes which follow it. */
const FRAME_HEAD = 8;
const frameLength = (head: Buffer): number => FRAME_HEAD + head.readUInt32BE(0) + head.readUInt32BE(4);

/** A message's frame, in parts, so that no body is copied. */
export function encodeMessage({ visit, ...rest }: WorkerMessage): Uint8Array[] {
  const parts: Uint8Array[] = [];
  let size = 0;
  function span(bytes: Uint8Array): [number, number] {
    parts.push(bytes);
    size += bytes.length;
    return [size - bytes.length, size];
  }
  const flat = ({ request, head, body, ...fields }: HttpExchange): object => ({
    ...fields,
    request: span(request),
    head: span(head),
    body: span(body),
  });
  const content = visit && { ...visit, reply: visit.reply && flat(visit.reply), others: visit.others.map(flat) };
  const json = Buffer.from(JSON.stringify({ ...rest, visit: content }));
  const head = Buffer.alloc(FRAME_HEAD);
  head.writeUInt32BE(json.length, 0);
  head.writeUInt32BE(size, 4);
  return [head, json, ...parts];
}

const envelope = z.object({
  job: z.string(),
  visit: z.unknown().optional(),
  pause: pauseSchema.optional(),
  problem: z.string().optional(),
});

/** Throws if the frame is not a message. */
export function decodeMessage(frame: Buffer): WorkerMessage<Unchecked> {
  const end = FRAME_HEAD + frame.readUInt32BE(0);
  const { visit: json, ...rest } = envelope.parse(JSON.parse(frame.toString('utf8', FRAME_HEAD, end)));
  return json === undefined ? rest : { ...rest, visit: { json, bytes: frame.subarray(end) } };
}

/** Puts one worker's frames together again from the pieces in which they came. */
export class Frames {
  private pieces: Buffer[] = [];
  private size = 0;
  private needed = FRAME_HEAD;

  /** Returns the frames that this piece completes. */
  add(piece: Buffer): Buffer[] {
    this.pieces.push(piece);
    this.size += piece.length;
    if (this.size < this.needed) return [];
    const frames = [];
    let rest = this.pieces.length === 1 ? piece : Buffer.concat(this.pieces);
    for (;;) {
      this.needed = rest.length < FRAME_HEAD ? FRAME_HEAD : frameLength(rest);
      if (rest.length < this.needed) break;
      frames.push(rest.subarray(0, this.needed));
      rest = rest.subarray(this.needed);
    }
    // It is copied, because a view would keep the whole large frame in memory.
    this.pieces = rest.length > 0 ? [Buffer.from(rest)] : [];
    this.size = rest.length;
    return frames;
  }
}

const text = z.string().optional();
// These go into the headers of WARC records.
const url = z.string().refine((value) => /^https?:\/\/[!-~]+$/.test(value) && URL.canParse(value));
const time = z.number().min(0).max(Date.UTC(9999, 0));
const status = z.int().min(0).max(999);
const span = z.tuple([z.int().nonnegative(), z.int().nonnegative()]);
const shortfall = z.enum(Object.keys(SHORTFALLS) as ShortfallReason[]);
const failure = z.enum(Object.keys(FAILURES) as Failure[]);

const exchange = z.object({
  url,
  at: time,
  address: z
    .string()
    .regex(/^[\w.:%-]+$/)
    .optional(),
  request: span,
  status,
  head: span,
  body: span,
  truncated: z.enum(['length', 'time', 'disconnect']).optional(),
} satisfies Record<Exclude<keyof HttpExchange, 'capture'>, z.ZodType>);

const verdict: z.ZodType<Verdict> = z.union([
  z.object({ outcome: z.enum(['match', 'no-match']) }),
  z.object({ outcome: z.literal('unknown'), reason: shortfall, detail: text }),
  z
    .object({ outcome: z.enum(['inaccessible', 'unknown']), reason: failure, detail: text })
    .refine(({ outcome, reason }) => FAILURES[reason].outcome === outcome),
]);

const extraction = z.object({
  type: z.enum(DOCUMENT_TYPES),
  reader: z.string(),
  charset: text,
  text: z.string(),
  title: text,
  shortfall: shortfall.optional(),
  shortfallDetail: text,
  links: z.array(z.string()).optional(),
  base: text,
  canonical: text,
  refresh: text,
  hasPasswordField: z.boolean().optional(),
} satisfies FieldSchemas<Extraction>);

const visitSchema = z.object({
  url,
  at: time,
  verdict,
  finalUrl: url,
  hops: z.array(z.object({ url, status })),
  reply: exchange.optional(),
  others: z.array(exchange),
  validators: z.object(validatorsShape).optional(),
  declaredType: text,
  document: z.union([extraction, z.literal('unchanged')]).optional(),
} satisfies Record<keyof Visit, z.ZodType>);

function contradiction(visit: Visit, { previous }: VisitRequest): string | undefined {
  const { verdict, reply, validators, document } = visit;
  if (isRead(verdict.outcome) && !(reply && document)) return 'a verdict without its evidence';
  const digest = reply?.status === 304 ? previous?.payloadDigest : reply && validators && digestOf(reply.body);
  if (validators && validators.payloadDigest !== digest) return 'a body that does not match its digest';
  const isHeld = previous?.outcome === verdict.outcome && previous.payloadDigest === digest;
  return document === 'unchanged' && !isHeld ? '"unchanged" for a version that we do not hold' : undefined;
}

/** The visit, if it is well formed, agrees with itself and answers one of `requests`. Otherwise, what is wrong. */
export function checkVisit({ json, bytes }: Unchecked, requests: readonly VisitRequest[]): Visit | string {
  const parsed = visitSchema.safeParse(json);
  if (!parsed.success) return `a visit with a bad ${parsed.error.issues[0]?.path.join('.') || 'form'}`;
  const { reply, others, ...rest } = parsed.data;
  const spans = [...others, ...(reply ? [reply] : [])].flatMap(({ request, head, body }) => [request, head, body]);
  if (spans.some(([start, end]) => start > end || end > bytes.length)) return 'a visit with bytes missing';
  const whole = ({ request, head, body, ...fields }: z.infer<typeof exchange>): HttpExchange => ({
    ...fields,
    request: bytes.subarray(...request),
    head: bytes.subarray(...head),
    body: bytes.subarray(...body),
  });
  const visit = { ...rest, reply: reply && whole(reply), others: others.map(whole) };
  const request = requests.find((each) => each.url === visit.url);
  return request ? (contradiction(visit, request) ?? visit) : 'a visit that nobody asked for';
}
