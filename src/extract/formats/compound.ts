import { typeNamed, type Body, type DocumentType } from '../../model/document.js';
import { Storage } from '../containers/compound.js';
import type { Context, PartialExtraction } from '../context.js';
import { embeddedText, lines } from '../office/text.js';
import { shortfallOf, shortfallFrom } from '../shortfall.js';

interface Application {
  readonly type: DocumentType;
  /** The stream that holds the document. */
  readonly stream: string;
  load(): Promise<{
    readStorage(storage: Storage, stream: Buffer, context: Context): PartialExtraction | Promise<PartialExtraction>;
  }>;
}

const APPLICATIONS: readonly Application[] = [
  { type: 'doc', stream: 'WordDocument', load: () => import('./doc.js') },
  { type: 'xls', stream: 'Workbook', load: () => import('./xls.js') },
  { type: 'xls', stream: 'Book', load: () => import('./xls.js') },
  { type: 'ppt', stream: 'PP97_DUALSTORAGE/PowerPoint Document', load: () => import('./ppt.js') },
  { type: 'ppt', stream: 'PowerPoint Document', load: () => import('./ppt.js') },
];

/** Word, Excel and PowerPoint share one container, and differ in the names of its streams. */
export async function read({ bytes, name }: Body, context: Context): Promise<PartialExtraction> {
  const storage = Storage.open(bytes);
  if (storage.has('EncryptedPackage')) {
    // Nothing but its name tells which program wrote it.
    const type = typeNamed(/\.((?:doc|xls|ppt)x)\b/i.exec(name ?? '')?.[1] ?? 'other');
    return { type: type ?? 'other', text: '', ...shortfallOf('encrypted') };
  }
  const application = APPLICATIONS.find(({ stream }) => storage.has(stream));
  if (!application) {
    const wrapped = ['Package', 'package_stream'].find((stream) => storage.has(stream));
    return wrapped
      ? context.readInner({ bytes: storage.stream(wrapped) })
      : { text: '', ...shortfallOf('unsupported-type') };
  }
  const named = { type: application.type, reader: application.type };
  try {
    const result = await (await application.load()).readStorage(storage, storage.stream(application.stream), context);
    const text = lines(result.text, await embeddedText(storage.embedded(), context));
    return { ...named, ...result, text, ...storage.shortfall };
  } catch (error) {
    return { ...named, text: '', ...shortfallFrom(error) };
  }
}
