import "@xterm/xterm/css/xterm.css";
import { FitAddon } from "@xterm/addon-fit";
import { Terminal } from "@xterm/xterm";
import { atom } from "jotai";
import type { Host } from "../rpc/host.ts";
import { store } from "../rpc/store.ts";

/** The view's end of a terminal. It owns its element, so that it keeps running while another tab or screen is in front. */
export class Screen {
  /** The exit code, once the program has ended. */
  readonly endAtom = atom<number | "lost" | null>(null);
  private readonly element = document.createElement("div");
  private readonly xterm = new Terminal({ scrollback: 10_000, minimumContrastRatio: 4.5 });
  private readonly fitter = new FitAddon();
  private wantsFocus = false;

  constructor(
    private readonly host: Host,
    private readonly terminalId: string,
  ) {
    this.xterm.loadAddon(this.fitter);
    this.xterm.onData((data) => this.whileRunning(() => host.request("terminal/write", { terminalId, data })));
    this.xterm.onResize(({ cols: columns, rows }) =>
      this.whileRunning(() => host.request("terminal/resize", { terminalId, columns, rows })),
    );
    // The program gets every key but the one that leads out, and the one that copies a selection.
    this.xterm.attachCustomKeyEventHandler(
      ({ key, ctrlKey }) => key !== "F6" && !(ctrlKey && key === "c" && this.xterm.hasSelection()),
    );
    void this.relay();
  }

  /** Returns the function that takes it out again. */
  showIn(container: HTMLElement): () => void {
    container.append(this.element);
    if (!this.xterm.element) this.xterm.open(this.element);
    const adapt = (): void => {
      const { color, backgroundColor: background, fontFamily, fontSize } = getComputedStyle(container);
      const theme = {
        foreground: color,
        cursor: color,
        background,
        cursorAccent: background,
        selectionBackground: "#4a88ff55",
      };
      this.xterm.options = { theme, fontFamily, fontSize: Number.parseFloat(fontSize) };
      this.fitter.fit();
    };
    const shown = new AbortController();
    const [sizes, themes] = [new ResizeObserver(adapt), new MutationObserver(adapt)];
    sizes.observe(container);
    themes.observe(document.documentElement, { attributes: true });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", adapt, { signal: shown.signal });
    adapt();
    if (this.wantsFocus) this.focus();
    return () => {
      for (const observer of [sizes, themes]) observer.disconnect();
      shown.abort();
      this.element.remove();
    };
  }

  /** Now, or as soon as it is shown. */
  focus(): void {
    this.wantsFocus = !this.element.isConnected;
    this.xterm.focus();
  }

  close(): void {
    const { host, terminalId } = this;
    this.whileRunning(() => host.request("terminal/close", { terminalId }));
    this.xterm.dispose();
  }

  /** Asks for more only when the last output has been taken in, so that a flood waits at its source. */
  private async relay(): Promise<void> {
    const { host, terminalId } = this;
    try {
      for (;;) {
        const { data, exitCode } = await host.request("terminal/read", { terminalId });
        await new Promise<void>((resolve) => this.xterm.write(data, resolve));
        if (exitCode === undefined) continue;
        store.set(this.endAtom, exitCode);
        return await host.request("terminal/close", { terminalId });
      }
    } catch {
      store.set(this.endAtom, (end) => end ?? "lost");
    }
  }

  /** A failure also ends `relay`, which reports it. */
  private whileRunning(request: () => Promise<void>): void {
    if (store.get(this.endAtom) === null) request().catch(() => {});
  }
}
