// Messages for people who are not at the terminal. An `Alert` is plain data. summary.ts writes the one about a round,
// from the changes that changes.ts finds, and notices.ts writes the others. outbox.ts delivers an alert through mail.ts
// or webhook.ts (whose text is made in chat.ts). When to send one is decided in schedule/notifier.ts.

/** A page that an alert lists. Its URL and title come from the Web. */
export interface ListedPage {
  readonly url: string;
  readonly title?: string;
  readonly note?: string;
}

/** A paragraph, which may head a list of pages. `count` is how many there are, as only the first are listed. */
export interface AlertSection {
  readonly kind:
    | 'text'
    | 'unread'
    | 'mass-lapse'
    | 'unfinished'
    | 'drift'
    | 'flood'
    | 'new'
    | 'changed'
    | 'moved'
    | 'disappeared'
    | 'returned';
  readonly text: string;
  readonly count?: number;
  readonly pages?: readonly ListedPage[];
}

/** One message, as plain data and plain text. Each channel gives it its own form. */
export interface Alert {
  readonly event: 'round' | 'failure' | 'readiness' | 'test';
  readonly topic: string;
  readonly round?: string;
  readonly subject: string;
  readonly sections: readonly AlertSection[];
}

export const paragraph = (text: string): AlertSection => ({ kind: 'text', text });

/** A section as lines: its text, then at most `most` pages, then how many are left out. */
export function linesOf(section: AlertSection, most: number, line: (page: ListedPage) => string): string[] {
  const shown = section.pages?.slice(0, most) ?? [];
  const more = (section.count ?? 0) - shown.length;
  return [...shown.map(line), ...(section.pages && more > 0 ? [`… and ${more.toLocaleString('en')} more`] : [])];
}

export const clipped = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1).replace(/\p{Cs}$/u, '')}…` : text;
