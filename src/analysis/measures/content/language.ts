/** Gives a text's language as its ISO 639-1 code, or nothing where the text is too short or too mixed to tell. */
export type LanguageDetector = (text: string) => string | undefined;

/** The library reads only the first 1,000 characters, and a text's opening is often a title or a list of names. */
const READ = 1000;

/** The detector takes 0.2 s and 80 MB to load, so only those who need it do. */
export async function loadLanguageDetector(): Promise<LanguageDetector> {
  const { eld } = await import('eld/extrasmall');
  return (text) => {
    const middle = Math.max(0, (text.length - READ) >> 1);
    const result = eld.detect(text.slice(middle, middle + READ));
    return result.isReliable() ? result.language : undefined;
  };
}

const NAMES = new Intl.DisplayNames('en', { type: 'language' });

export const languageName = (code: string): string => NAMES.of(code) ?? code;
