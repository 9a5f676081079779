import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium, expect, type Page } from "@playwright/test";
import type { HostTheme, IdeView } from "@wavedeck/protocol";
import { type Running, repositoryRoot, type Sandbox } from "../src/harness.ts";

const build = join(repositoryRoot, "jetbrains-plugin/build");

export const darkTheme: HostTheme = {
  dark: true,
  colors: {
    panel: "#2b2d30ff",
    editor: "#1e1f22ff",
    text: "#dfe1e5ff",
    mutedText: "#9da0a8ff",
    border: "#4e5157ff",
    field: "#2b2d30ff",
    hover: "#ffffff16",
    selection: "#43454aff",
    accent: "#3574f0ff",
    link: "#6b9bfaff",
  },
  fontFamily: "Inter",
  fontSize: 13,
  codeFontFamily: "JetBrains Mono",
  codeFontSize: 13,
};

/** Drives BrowserHost.kt, which runs the plugin's relay and the packed agent behind real JCEF windows. */
export class Ide {
  /** What the agent has asked of the IDE, as method and params. */
  readonly asked: [string, Record<string, unknown>][] = [];
  readonly pageErrors: string[] = [];
  private readonly host: Running;
  /** Chromium's helpers share the host's pipes, so this waits for them too. */
  private readonly closed: Promise<unknown>;
  private readonly debuggerUrl: Promise<string>;

  constructor(box: Sandbox, latency: number) {
    const { WAVEDECK_JAVA = "java", DISPLAY, XAUTHORITY } = process.env;
    // JCEF reaches into these packages on macOS.
    const opens = process.platform === "darwin" ? ["sun.awt", "sun.lwawt", "sun.lwawt.macosx"] : [];
    const options = [`-Duser.home=${box.home}`, ...opens.map((name) => `--add-opens=java.desktop/${name}=ALL-UNNAMED`)];
    const main = [`@${join(build, "browser-host.args")}`, "wavedeck.BrowserHostKt", build, String(latency)];
    this.host = box.spawn(WAVEDECK_JAVA, [...options, ...main], { DISPLAY, XAUTHORITY });
    this.closed = once(this.host.process, "close");
    const { stdout, stderr } = this.host.process;
    createInterface(stdout).on("line", (line) => line.startsWith('["') && this.asked.push(JSON.parse(line)));
    this.debuggerUrl = new Promise((resolve, reject) => {
      const log: string[] = [];
      createInterface(stderr)
        .on("line", (line) => {
          const url = /DevTools listening on (\S+)/.exec(line)?.[1];
          if (url) resolve(url);
          else log.push(line);
        })
        .on("close", () => reject(new Error(`JCEF did not start:\n${log.join("\n")}`)));
    });
    this.command("theme", darkTheme);
  }

  command(name: string, argument: unknown = null): void {
    this.host.process.stdin.write(`${JSON.stringify([name, argument])}\n`);
  }

  open(kind: IdeView["kind"]): Promise<Page> {
    this.command("open", kind);
    return this.view(kind);
  }

  /** Waits for the window that shows this kind of view. */
  async view(kind: IdeView["kind"]): Promise<Page> {
    const endpoint = await this.debuggerUrl;
    const find = async (): Promise<Page | undefined> => {
      // Playwright misses a JCEF window that opens after it has connected, so each try connects anew.
      const browser = await chromium.connectOverCDP(endpoint);
      for (const page of browser.contexts().flatMap((context) => context.pages()))
        if ((await page.evaluate("window.wavedeckHost?.view.kind").catch(() => undefined)) === kind) return page;
      await browser.close();
      return undefined;
    };
    let found: Page | undefined;
    await expect.poll(async () => (found = await find()), `a ${kind} view`).toBeDefined();
    const page = found as Page;
    page.setDefaultTimeout(30_000);
    page.on("pageerror", (error) => this.pageErrors.push(error.message));
    page.on("console", (message) => /Security Policy/.test(message.text()) && this.pageErrors.push(message.text()));
    return page;
  }

  async close(): Promise<void> {
    this.host.process.stdin.end();
    await this.closed;
  }
}
