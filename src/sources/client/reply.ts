import { EngineError, type EngineFault, type EngineReply } from '../engine.js';

function faultOf(status: number, keyed: boolean): EngineFault {
  if (status === 429) return 'throttled';
  if (status === 402) return 'quota';
  if (keyed && (status === 401 || status === 403)) return 'key';
  return status >= 500 || status === 408 ? 'unavailable' : 'refused';
}

const excerpt = (text: string): string =>
  text
    .slice(0, 2000)
    .replace(/<[^<>]*>/g, ' ')
    .replace(/\s+/g, ' ')
    .trim()
    .slice(0, 160);

/** `keyed` says whether the engine takes a key, which is then the likely cause of a 401 or 403. */
export function replyOf(status: number, text: string, keyed: boolean): EngineReply {
  function ok(): string {
    if (status >= 200 && status < 300) return text;
    throw new EngineError(faultOf(status, keyed), `HTTP ${status} ${excerpt(text)}`.trim());
  }
  return {
    status,
    text,
    ok,
    json() {
      const body = ok();
      try {
        return JSON.parse(body) as unknown;
      } catch {
        throw new EngineError('malformed', `not JSON: ${excerpt(body)}`);
      }
    },
  };
}
