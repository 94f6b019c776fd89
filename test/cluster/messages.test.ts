import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Frames, checkVisit, decodeMessage, encodeMessage } from '../../src/cluster/messages.js';
import { digestOf } from '../../src/system/digest.js';
import type { Visit, VisitRequest } from '../../src/model/visit.js';

const url = 'http://bees.example/hives';
const exchange = (body: Uint8Array) => ({
  url,
  at: 1000,
  address: '::ffff:192.0.2.1',
  request: Buffer.from('GET /hives HTTP/1.1\r\n\r\n'),
  status: 200,
  head: Buffer.from('HTTP/1.1 200 OK\r\n\r\n'),
  body: Buffer.from(body),
});
const visitOf = (body: Uint8Array = Buffer.from('bees'), text = 'bees \ud800'): Visit => ({
  url,
  at: 2000,
  verdict: { outcome: 'match' },
  finalUrl: url,
  hops: [],
  reply: exchange(body),
  others: [exchange(body.toReversed())],
  validators: { payloadDigest: digestOf(body) },
  document: { type: 'text', reader: 'text', text },
});
const frameOf = (visit: Visit) => Buffer.concat(encodeMessage({ job: 'j', visit }));
const received = (frame: Buffer, request: VisitRequest = { url }) => checkVisit(decodeMessage(frame).visit!, [request]);

test('visits arrive whole wherever their stream is cut into pieces', () => {
  const visits = fc.array(fc.tuple(fc.uint8Array(), fc.string({ unit: 'binary' })), { maxLength: 4 });
  const property = fc.property(visits, fc.integer({ min: 1, max: 2000 }), (contents, size) => {
    const sent = contents.map(([body, text]) => visitOf(body, text));
    const stream = Buffer.concat(sent.map(frameOf));
    const frames = new Frames();
    const arrived = [];
    for (let at = 0; at < stream.length; at += size) arrived.push(...frames.add(stream.subarray(at, at + size)));
    expect(arrived.map((frame) => received(frame))).toEqual(sent);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test.each<[string, object]>([
  ['nobody asked for', { url: 'http://wasps.example/' }],
  ['without its evidence', { reply: undefined }],
  ['does not match its digest', { reply: exchange(Buffer.from('wasps')) }],
  ['a version that we do not hold', { document: 'unchanged' }],
  ['bad verdict', { verdict: { outcome: 'inaccessible', reason: 'robots' } }],
  ['bad verdict', { verdict: { outcome: 'inaccessible' } }],
  ['bad at', { at: 1e20 }],
  ['bad others.0.url', { others: [{ ...exchange(Buffer.alloc(0)), url: `${url}\r\nWARC-Type: other` }] }],
])('a visit is refused: %s', (problem, change) => {
  expect(received(frameOf({ ...visitOf(), ...change }))).toContain(problem);
});

test('a frame that lacks bytes is refused', () => {
  expect(received(frameOf(visitOf()).subarray(0, -1))).toContain('bytes missing');
});

test('"unchanged" stands only with the outcome and digest that we hold', () => {
  const visit: Visit = { ...visitOf(), document: 'unchanged' };
  const previous = { ...visit.validators!, finalUrl: url, outcome: 'match' } as const;
  expect(received(frameOf(visit), { url, previous })).toEqual(visit);
  expect(received(frameOf(visit), { url, previous: { ...previous, outcome: 'no-match' } })).toContain('do not hold');
});
