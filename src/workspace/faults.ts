import { findNodeAtLocation, parseTree, printParseErrorCode, visit, type Node, type ParseError } from 'jsonc-parser';
import { z } from 'zod';
import { InputError } from '../system/errors.js';
import { suggest } from '../system/nearest.js';

const SYNTAX_ADVICE: Readonly<Record<string, string>> = {
  CommaExpected: 'A comma is missing before this.',
  ColonExpected: 'A colon is missing before this.',
  PropertyNameExpected: 'A key in straight double quotes must come here. No comma may follow the last one.',
  ValueExpected: 'A value must come here. No comma may follow the last one.',
  InvalidSymbol: 'Keys and text go in straight double quotes ("), and a quote inside text is written \\".',
  InvalidCommentToken: 'JSON has no comments. Put notes in "description".',
  InvalidEscapeCharacter: 'Write a backslash twice.',
  UnexpectedEndOfString: 'This text has no closing quote.',
  CloseBraceExpected: 'A closing } is missing.',
  CloseBracketExpected: 'A closing ] is missing.',
};

const MOST_SHOWN = 5;

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;

function pointAt(text: string, offset: number): string {
  const before = text.slice(Math.max(0, offset - 50), offset).replace(/^[^]*\n/, '');
  const after = text.slice(offset, offset + 40).replace(/[\r\n][^]*/, '');
  return `  ${before}${after}\n  ${' '.repeat(before.length)}^`;
}

/** The value of a JSON file. A fault is shown where it stands. */
export function parseJson(text: string, file: string): unknown {
  if (!/[^\s\0]/.test(text)) {
    throw new InputError(`${file} is empty.`, 'Restore it from a backup, or define the topic again.');
  }
  const faultAt = (offset: number, advice: string): InputError =>
    new InputError(`${file} is not valid JSON at line ${lineAt(text, offset)}:\n${pointAt(text, offset)}`, advice);

  const errors: ParseError[] = [];
  parseTree(text, errors, { disallowComments: true });
  if (errors[0]) {
    const advice = SYNTAX_ADVICE[printParseErrorCode(errors[0].error)] ?? 'Check the brackets, quotes and commas here.';
    throw faultAt(errors[0].offset, advice);
  }
  // JSON.parse would keep the last of two equal keys, and drop the other in silence.
  const keys: Set<string>[] = [];
  visit(text, {
    onObjectBegin: () => void keys.push(new Set()),
    onObjectEnd: () => void keys.pop(),
    onObjectProperty(key, offset) {
      if (keys.at(-1)?.has(key)) throw faultAt(offset, `The key "${key}" is given twice. Keep one.`);
      keys.at(-1)?.add(key);
    },
  });
  return JSON.parse(text);
}

type Path = readonly PropertyKey[];

/** The keys that the object at `path` may have. */
function keysAt(schema: z.core.$ZodType | undefined, value: unknown, path: Path): string[] {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault) {
    return keysAt(schema.unwrap(), value, path);
  }
  const fields = value as Record<PropertyKey, unknown>;
  if (schema instanceof z.ZodUnion) {
    const fits = (option: unknown): boolean =>
      option instanceof z.ZodObject && z.safeParse(option.shape.type ?? z.any(), fields.type).success;
    return keysAt(schema.options.find(fits), value, path);
  }
  const [step, ...rest] = path;
  if (step === undefined) return schema instanceof z.ZodObject ? Object.keys(schema.shape) : [];
  if (schema instanceof z.ZodArray) return keysAt(schema.element, fields[step], rest);
  return schema instanceof z.ZodObject ? keysAt(schema.shape[String(step)], fields[step], rest) : [];
}

function lineOf(text: string, tree: Node | undefined, path: Path): string {
  const node = tree && findNodeAtLocation(tree, path as (string | number)[]);
  return node ? ` (line ${lineAt(text, node.offset)})` : '';
}

/** The value as the schema reads it. Each fault is named by its key, and by its line where `text` is given. */
export function validated<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  subject: string,
  text = '',
): z.output<Schema> {
  const result = schema.safeParse(value, {
    error: ({ input }) => (input === undefined ? 'It is missing.' : undefined),
  });
  if (result.success) return result.data;

  const tree = parseTree(text);
  const at = (path: Path): string => `${z.core.toDotPath(path) || 'The file'}${lineOf(text, tree, path)}`;
  const faults = result.error.issues.flatMap((issue) => {
    if (issue.code !== 'unrecognized_keys') return `${at(issue.path)}: ${issue.message}`;
    const known = keysAt(schema, value, issue.path);
    return issue.keys.map((key) => `${at([...issue.path, key])}: There is no such key. ${suggest(key, known)}`);
  });
  const more = faults.length > MOST_SHOWN ? [`There are ${faults.length - MOST_SHOWN} more faults.`] : [];
  throw new InputError([`${subject} needs fixing.`, ...faults.slice(0, MOST_SHOWN), ...more].join('\n'));
}
