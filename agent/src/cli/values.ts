import type { SettingValue } from "@wavedeck/protocol";

/** A repository's text must neither drive the terminal nor hide in it. */
const visible = (text: string): string =>
  text.replace(/[\p{Cc}\p{Cf}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);

export function printValues(rows: SettingValue[]): void {
  const width = Math.min(Math.max(...rows.map(({ key }) => key.length)), 40);
  for (const { key, value, layer } of rows) {
    console.log(visible(`${key.padEnd(width)}  ${layer.padEnd(11)}  ${JSON.stringify(value)}`));
  }
}
