import { expect, test } from 'vitest';
import { incompatibility, readMemberInfo } from '../../src/cluster/member-info.js';
import { Placement } from '../../src/cluster/coordinator/placement.js';

const workerWith = (id: string, jobCount: number, slots = 100) => ({ id, jobCount, info: { slots } });

test('a host stays with its worker until that is gone or far busier than another', () => {
  const placement = new Placement();
  const choose = (host: string, ...workers: ReturnType<typeof workerWith>[]) => placement.choose(host, workers)?.id;
  expect(choose('bees.example', workerWith('a', 9), workerWith('b', 20, 400))).toBe('b');
  expect(choose('www.bees.example', workerWith('a', 90), workerWith('b', 100))).toBe('b');
  expect(choose('bees.example', workerWith('a', 10), workerWith('b', 100))).toBe('a');
  expect(choose('bees.example', workerWith('c', 0))).toBe('c');
  expect(choose('bees.example', workerWith('c', 120))).toBe('c');
  expect(choose('wasps.example', workerWith('c', 100))).toBeUndefined();
  expect(choose('bees.example')).toBeUndefined();
});

test('a worker is fit only if it would judge as the coordinator does', () => {
  const info = (fields: object) => readMemberInfo(JSON.stringify({ version: '1.0.0', ...fields }));
  expect(incompatibility(info({ ocr: ['deu', 'eng'], render: true }), info({ ocr: ['eng'] }))).toBeUndefined();
  expect(incompatibility(info({ ocr: ['eng'] }), info({ ocr: ['eng', 'deu'] }))).toContain('OCR in "deu"');
  expect(incompatibility(info({}), info({ render: true }))).toContain('no Chromium');
  expect(incompatibility(info({ readers: ['hives'] }), info({}))).toContain('readers (hives)');
  expect(incompatibility(info({ version: '2.0.0', slots: { newer: 'form' } }), info({}))).toContain('topictrail 2.0.0');
  expect(incompatibility(readMemberInfo('not JSON'), info({}))).toContain('topictrail unknown');
});
