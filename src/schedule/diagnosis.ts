/** The result of one test. A `problem` would stop or spoil a round or its alerts. A `warning` might. */
export interface Diagnosis {
  readonly level: 'ok' | 'note' | 'warning' | 'problem';
  readonly text: string;
}

export const ok = (text: string): Diagnosis => ({ level: 'ok', text });
export const note = (text: string): Diagnosis => ({ level: 'note', text });
export const warning = (text: string): Diagnosis => ({ level: 'warning', text });
export const problem = (text: string): Diagnosis => ({ level: 'problem', text });
