import type { HostTheme } from "@wavedeck/protocol";

type Rgb = readonly [number, number, number];

const WHITE: Rgb = [255, 255, 255];
const BLACK: Rgb = [0, 0, 0];
/** The least contrast for text, and for a line. */
const READABLE = 4.6;
const VISIBLE = 3;

/**
 * The interface's colours from the IDE's. Themes set faint text that suits a Swing label and not a paragraph, and pair
 * any editor scheme with any look, so each colour is taken as it is only where it can be read.
 */
export function paletteOf({ dark, colors }: HostTheme): Record<string, string> {
  const [paper, ink] = dark ? [BLACK, WHITE] : [WHITE, BLACK];
  const panel = paint(colors.panel, paper);
  const editor = paint(colors.editor, panel);
  const background = contrast(editor, panel) < 1.5 ? editor : panel;
  const text = paint(colors.text, background);
  const border = paint(colors.border, background);
  const highContrast = contrast(border, background) > 7;
  // Some themes mark a hover by an outline and no fill, and others by a fill too strong to put text on.
  const hoverStrength = contrast(paint(colors.hover, background), background);
  const hoverColor = hoverStrength > 1.08 && hoverStrength < 1.4 ? colors.hover : `${css(text)}1a`;
  const hover = paint(hoverColor, background);
  const selection = paint(colors.selection, panel);
  const accent = paint(colors.accent, background);
  const onAccent = contrast(accent, WHITE) > VISIBLE ? WHITE : BLACK;
  const readable = (color: string, ...grounds: Rgb[]): string =>
    css(shift(paint(color, background), ink, [background, panel, hover, ...grounds]));
  return {
    background: css(background),
    panel: css(panel),
    popup: css(dark ? panel : background),
    inset: css(mix(background, text, 0.035)),
    field: colors.field,
    border: css(highContrast ? border : mix(background, border, 0.55)),
    "control-border": css(border),
    hover: hoverColor,
    selection: css(selection),
    text: readable(colors.text, selection),
    muted: readable(colors.mutedText),
    "muted-on-selection": readable(colors.mutedText, selection),
    link: readable(colors.link),
    accent: css(shift(accent, onAccent === WHITE ? BLACK : WHITE, [onAccent])),
    focus: css(shift(accent, ink, [background, panel], VISIBLE)),
    "on-accent": css(onAccent),
  };
}

/** A colour as it looks over another. The browser reads it, so that any CSS notation will do. */
function paint(color: string, ground: Rgb): Rgb {
  const { style } = document.createElement("i");
  style.color = color;
  const [red = 0, green = 0, blue = 0, alpha = 1] = style.color.match(/[\d.]+/g)?.map(Number) ?? [...ground];
  return mix(ground, [red, green, blue], alpha);
}

/** Moves a colour towards `goal` no further than it takes to stand out from all of `others`. */
function shift(color: Rgb, goal: Rgb, others: Rgb[], least = READABLE): Rgb {
  const steps = Array.from({ length: 50 }, (_, step) => mix(color, goal, step / 50));
  return steps.find((step) => others.every((other) => contrast(step, other) >= least)) ?? goal;
}

function mix(from: Rgb, to: Rgb, share: number): Rgb {
  const channel = (index: 0 | 1 | 2): number => Math.round(from[index] + (to[index] - from[index]) * share);
  return [channel(0), channel(1), channel(2)];
}

/** As WCAG defines it. */
function contrast(first: Rgb, second: Rgb): number {
  const ratio = (luminance(first) + 0.05) / (luminance(second) + 0.05);
  return Math.max(ratio, 1 / ratio);
}

function luminance([red, green, blue]: Rgb): number {
  const linear = (value: number): number => (value <= 10 ? value / 3294.6 : ((value / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue);
}

function css(color: Rgb): string {
  return `#${color.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}
