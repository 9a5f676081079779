import type { IdeView } from "./ide.ts";

export interface HostTheme {
  dark: boolean;
  /** CSS colours. */
  colors: Record<
    "panel" | "editor" | "text" | "mutedText" | "border" | "field" | "hover" | "selection" | "accent" | "link",
    string
  >;
  fontFamily: string;
  /** In CSS pixels. */
  fontSize: number;
  codeFontFamily: string;
  codeFontSize: number;
}

/** An action of the IDE's keymap, or `showSettings` when the settings tab does not come up. */
export type HostAction = "newChat" | "nextSession" | "previousSession" | "showSettings";

/**
 * `window.wavedeckHost`, which an IDE defines before the page's own scripts run. It stands in for the WebSocket,
 * and carries the theme, which must be right even while no agent runs.
 */
export interface HostBridge {
  view: IdeView;
  /** The IDE's own language, as a BCP 47 tag. */
  locale: string;
  /** `open` comes once for each agent process, and `close` when that process ends. */
  connect(listener: { open(): void; message(text: string): void; close(): void }): void;
  send(text: string): void;
  /** Calls back at once, and after every change. */
  onTheme(listener: (theme: HostTheme) => void): void;
  /** Builds the view anew. The IDE refuses any navigation that a click starts, so `location.reload()` would not. */
  reload(): void;
  /** Set by the page. */
  perform?(action: HostAction): void;
}
