export type Token =
  | { readonly kind: 'open' | 'close' }
  /** A control word such as `\par` or `\f2`, or a control symbol such as `\~`. */
  | { readonly kind: 'control'; readonly name: string; readonly value?: number }
  /** Bytes in the current font's code page, one to a character. */
  | { readonly kind: 'bytes'; readonly bytes: string };

const TOKEN = /([{}])|\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([\da-fA-F]{2})|\\([^])|([^\\{}\r\n\0]+)|[^]/y;

/** `source` is the file read as Latin-1. */
export function* tokensOf(source: string): Generator<Token> {
  const pattern = new RegExp(TOKEN);
  for (let hit = pattern.exec(source); hit; hit = pattern.exec(source)) {
    const [, brace, word, value, hex, symbol, text] = hit;
    if (brace) yield { kind: brace === '{' ? 'open' : 'close' };
    else if (word === 'bin') pattern.lastIndex += Math.max(0, Number(value ?? 0));
    else if (word) yield { kind: 'control', name: word, value: value === undefined ? undefined : Number(value) };
    else if (hex) yield { kind: 'bytes', bytes: String.fromCharCode(Number.parseInt(hex, 16)) };
    else if (symbol)
      yield '\\{}'.includes(symbol) ? { kind: 'bytes', bytes: symbol } : { kind: 'control', name: symbol };
    else if (text) yield { kind: 'bytes', bytes: text };
  }
}
