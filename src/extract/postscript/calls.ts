/** A string's bytes, one to a character. */
export interface Text {
  readonly text: string;
  /** Written in hexadecimal, as is usual for what is not letters. */
  readonly isHex?: true;
}

/** A literal name keeps its slash. */
export type Operand = number | string | Text;

/** An operator, with what was written since the one before. */
export interface Call {
  readonly operator: string;
  readonly operands: readonly Operand[];
}

export const isText = (operand: Operand | undefined): operand is Text => typeof operand === 'object';
export const numbersIn = (operands: readonly Operand[]): number[] =>
  operands.filter((operand) => typeof operand === 'number');

const TOKEN = /%[^\r\n]*|<<|<[\da-fA-F\s]*>?|[(){}[\]]|\/?[^\s\0%()<>[\]{}/]+/g;
const NUMBER = /^[-+]?(?:\d+\.?\d*|\.\d+)$/;
const STRING_PART = /\\(?:([0-7]{1,3})|\r\n?|\n|([^]))|[()]|[\r\n]%%/g;
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f' };
/** Image data may hold an opening bracket that nothing closes. */
const LONGEST_STRING = 4000;
/** Comments after which no procedure can still be open. */
const FRESH_START = /^%%(?:Page:|End(?:Prolog|Setup|Resource|Font|ProcSet|Document|Data|Binary))/;
/** What opens a stretch that is not program text, and what ends it. */
const OPAQUE: readonly (readonly [RegExp, string])[] = [
  [/^%%BeginBinary/, '%%EndBinary'],
  [/^%%BeginData/, '%%EndData'],
  [/^eexec$/, 'cleartomark'],
];

function stringAt(source: string, start: number): { text?: string; end: number } {
  const rest = source.slice(start, start + LONGEST_STRING);
  let text = '';
  let from = 0;
  let depth = 1;
  STRING_PART.lastIndex = 0;
  for (let hit = STRING_PART.exec(rest); hit; hit = STRING_PART.exec(rest)) {
    const [part, octal, escaped] = hit;
    if (part.endsWith('%%')) return { end: start + hit.index };
    text += rest.slice(from, hit.index);
    from = STRING_PART.lastIndex;
    if (part === ')' && --depth === 0) return { text, end: start + from };
    if (part === '(') depth++;
    if (octal) text += String.fromCharCode(Number.parseInt(octal, 8) & 255);
    else if (escaped) text += ESCAPES[escaped] ?? escaped;
    else if (part[0] !== '\\') text += part;
  }
  return { end: start + rest.length };
}

const hexString = (word: string): Operand =>
  word.endsWith('>') && word.length < LONGEST_STRING
    ? { text: Buffer.from(word.replace(/[\s<>]/g, ''), 'hex').toString('latin1'), isHex: true }
    : '<<';

/** The calls that a program makes outside its procedures. Nothing is run. `source` is the file read as Latin-1. */
export function* callsIn(source: string): Generator<Call> {
  const token = new RegExp(TOKEN);
  const absent = new Set<string>();
  let operands: Operand[] = [];
  let depth = 0;
  for (let hit = token.exec(source); hit; hit = token.exec(source)) {
    const [word] = hit;
    const closer =
      word.length > 1 && '%e'.includes(word.charAt(0)) ? OPAQUE.find(([opener]) => opener.test(word))?.[1] : undefined;
    if (closer && depth === 0 && !absent.has(closer)) {
      const end = source.indexOf(closer, token.lastIndex);
      if (end < 0) absent.add(closer);
      else token.lastIndex = end;
    } else if (word === '(') {
      const { text, end } = stringAt(source, token.lastIndex);
      token.lastIndex = end;
      if (text !== undefined && depth === 0) operands.push({ text });
    } else if (word[0] === '%') {
      if (!FRESH_START.test(word)) continue;
      depth = 0;
      operands = [];
    } else if (word === '{') depth++;
    else if (word === '}') depth = Math.max(0, depth - 1);
    else if (depth > 0 || word === '[' || word === ']') continue;
    else if (word[0] === '<') operands.push(hexString(word));
    else if (NUMBER.test(word)) operands.push(Number(word));
    else if (word[0] === '/' || word === 'true' || word === 'false') operands.push(word);
    else {
      yield { operator: word, operands };
      operands = [];
    }
  }
}
