// htmlparser2's tokenizer, without its parser: 200,000 nested elements take the parser 3.6 s, and the tokenizer 0.03 s.
import { decodeHTMLAttribute } from 'entities';
import { Tokenizer } from 'htmlparser2';

/** Looks up an attribute of the current element by its name in lower case, prefix included. */
export type Attributes = (name: string) => string | undefined;

/** Elements are named without their prefix. */
export interface XmlVisitor {
  open(name: string, attribute: Attributes): void;
  close?(name: string): void;
  /** A stretch of the source, whose entities are still to be decoded unless it is CDATA. */
  text?(start: number, end: number, isCdata: boolean): void;
}

const ignore = (): void => {};

const ATTRIBUTE = /([^\s/>=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?/g;

function attributeIn(source: string, name: string): string | undefined {
  for (const [, key, double, single, bare] of source.matchAll(ATTRIBUTE)) {
    if (key?.toLowerCase() === name) return decodeHTMLAttribute(double ?? single ?? bare ?? '');
  }
  return undefined;
}

/** Visits XML in one pass, however ill-formed. It never expands a declared entity or fetches a DTD. */
export function walkXml(xml: string, visitor: XmlVisitor): void {
  let name = '';
  let nameEnd = 0;
  let tagEnd = 0;
  const local = (start: number, end: number): string => {
    const qualified = xml.slice(start, end);
    return qualified.slice(qualified.indexOf(':') + 1);
  };
  const attribute: Attributes = (wanted) => attributeIn(xml.slice(nameEnd, tagEnd), wanted);
  const opened = (end: number): void => {
    tagEnd = end;
    visitor.open(name, attribute);
  };
  const tokenizer = new Tokenizer(
    { xmlMode: true, decodeEntities: false },
    {
      onopentagname(start, end) {
        name = local(start, end);
        nameEnd = end;
      },
      onopentagend: opened,
      onselfclosingtag(end) {
        opened(end);
        visitor.close?.(name);
      },
      onclosetag: (start, end) => visitor.close?.(local(start, end)),
      ontext: (start, end) => visitor.text?.(start, end, false),
      oncdata: (start, end, marker) => visitor.text?.(start, end - marker, true),
      onattribdata: ignore,
      onattribentity: ignore,
      onattribend: ignore,
      onattribname: ignore,
      oncomment: ignore,
      ondeclaration: ignore,
      onend: ignore,
      onprocessinginstruction: ignore,
      ontextentity: ignore,
    },
  );
  tokenizer.write(xml);
  tokenizer.end();
}
