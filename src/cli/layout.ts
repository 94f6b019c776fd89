/** The width to which prose is wrapped. */
export const screenWidth = (): number => Math.max(40, Math.min(process.stderr.columns || 100, 100) - 1);

/** Text wrapped at spaces, beside `lead`, with its later lines indented to match. */
export function hanging(lead: string, text: string): string {
  const line = new RegExp(`(.{1,${Math.max(20, screenWidth() - lead.length)}}|\\S+)(?: +|$)`, 'gu');
  const lines = text.split('\n').flatMap((part) => [...part.matchAll(line)].map(([, kept]) => kept));
  return lead + lines.join(`\n${' '.repeat(lead.length)}`);
}

/** Rows with their columns lined up. */
export function aligned(rows: readonly (readonly string[])[]): string[] {
  const widths = rows[0]?.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0))) ?? [];
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

/** Labels with their values beside them. A row with no value is left out. */
export function labelled(rows: readonly (readonly [string, string | undefined])[]): string {
  const given = rows.filter(([, value]) => value);
  const width = Math.max(...given.map(([label]) => label.length));
  return given.map(([label, value = '']) => hanging(`  ${label.padEnd(width)}  `, value)).join('\n');
}
