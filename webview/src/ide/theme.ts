import type { HostTheme } from "@wavedeck/protocol";
import { paletteOf } from "./palette.ts";

export function applyTheme(theme: HostTheme): void {
  const { style, dataset } = document.documentElement;
  dataset.ide = theme.dark ? "dark" : "light";
  const variables = {
    ...paletteOf(theme),
    font: `${JSON.stringify(theme.fontFamily)}, var(--font-fallback)`,
    "font-size": `${theme.fontSize}px`,
    "font-code": `${JSON.stringify(theme.codeFontFamily)}, var(--font-code-fallback)`,
    "font-size-code": `${theme.codeFontSize}px`,
  };
  for (const [name, value] of Object.entries(variables)) style.setProperty(`--${name}`, value);
}
