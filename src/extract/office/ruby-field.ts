/** Word writes ruby as an equation field with no result: `EQ \o\ad(\s\up 9(reading),base)`. */
export function rubyIn(instruction: string): { base: string; reading: string } | undefined {
  const [, reading, base] = /^\s*EQ\b[^(]*\(\\s\\up ?\d+\(([^()]*)\)[,;]([^()]*)\)/i.exec(instruction) ?? [];
  return base === undefined || reading === undefined ? undefined : { base, reading };
}
