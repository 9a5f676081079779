import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { Client, type HostTheme, type IdeView } from "@wavedeck/protocol";
import { repositoryRoot, type Sandbox } from "../src/harness.ts";

const ORIGIN = "https://wavedeck.invalid";
const BRIDGE = join(repositoryRoot, "jetbrains-plugin/src/main/resources/wavedeck/bridge.js");

function theme(dark: boolean, values: string): HostTheme {
  const names = ["panel", "editor", "text", "mutedText", "border", "field", "hover", "selection", "accent", "link"];
  const colors = Object.fromEntries(values.split(" ").map((value, at) => [names[at], `#${value}`]));
  const fonts = { fontFamily: "Inter", fontSize: 13, codeFontFamily: "JetBrains Mono", codeFontSize: 13 };
  return { dark, colors: colors as HostTheme["colors"], ...fonts };
}

/** In the manner of the IDE's bundled looks, faint secondary text included. */
export const themes = {
  light: theme(false, "f7f8fa ffffff 000000 818594 c9ccd6 ffffff 00000012 dfe1e5 3574f0 315fbd"),
  dark: theme(true, "2b2d30 1e1f22 dfe1e5 6f737a 4e5157 2b2d30 ffffff16 43454a 3574f0 6b9bfa"),
  darcula: theme(true, "3c3f41 2b2b2b bbbbbb 787878 646464 45494a 4c5052 0d293e 365880 589df6"),
  highContrast: theme(true, "000000 131314 ffffff e0861f e6e6e6 000000 000000 42424f 1aebff d2f53c"),
  lightWithDarkEditor: theme(false, "f7f8fa 1e1f22 000000 818594 c9ccd6 ffffff 00000012 dfe1e5 3574f0 315fbd"),
};

/** Plays the plugin: serves the built page with the real bridge script, and relays it to `wavedeck stdio`. */
export class IdeHost {
  /** What views have asked of the IDE. */
  readonly asked: [string, unknown][] = [];
  /** Makes the next such request fail. */
  refusal?: string;
  private agent!: ReturnType<Sandbox["stdio"]>;
  private project!: Client;
  private link?: { page: string; sent: number; channel: string };
  private channels = 0;
  private partial = "";
  private draftKey = "none";

  constructor(
    private readonly page: Page,
    private readonly box: Sandbox,
  ) {}

  async startAgent() {
    this.agent = this.box.stdio();
    this.project = new Client((text) => this.toAgent("project", text));
    this.agent.client.on("channel/data", ({ channel, text }) => {
      if (channel === "project") this.project.receive(text);
      else if (channel === this.link?.channel) this.toPage("message", text);
    });
    this.project.connection.onRequest((method, params) => {
      const { view, ...rest } = params as { view?: string };
      if (view && this.refusal) throw new Error(this.refusal);
      if (view) this.asked.push([method, rest]);
      return null;
    });
    await this.tell("ide/project", { folder: this.box.project, trusted: true });
    await this.project.request("initialize", {});
    if (this.link) this.toPage("open", this.link.channel);
  }

  async killAgent() {
    await this.agent.kill("SIGKILL");
    this.toPage("close", null);
  }

  async show({
    kind = "toolWindow" as IdeView["kind"],
    locale = "en",
    look = themes.light,
    project = this.box.project,
  } = {}) {
    const config = JSON.stringify({ view: { project, kind }, locale, theme: look });
    await this.page.route(`${ORIGIN}/**`, (route) =>
      route.fulfill({ path: join(repositoryRoot, "dist/webview", new URL(route.request().url()).pathname) }),
    );
    await this.page.exposeFunction("toHost", (piece: string) => this.fromPage(piece));
    await this.page.addInitScript(
      `${readFileSync(BRIDGE, "utf8")}; installBridge(${config}, (piece) => toHost(piece))`,
    );
    await this.reload();
  }

  /** As the plugin does it: at the bare address. */
  async reload() {
    await this.page.goto(`${ORIGIN}/index.html`);
  }

  tell(method: string, params: object) {
    return this.project.connection.sendNotification(method, params);
  }

  /** What the agent holds of the draft that the page saved last. */
  async draft() {
    return (await this.project.request("draft/get", { key: this.draftKey }))?.text;
  }

  setTheme(look: HostTheme) {
    this.toPage("theme", look);
  }

  private fromPage(piece: string) {
    const [, page = "", number, text] = /^(\S+) (\d+) (.*)$/s.exec(piece) ?? [];
    if (number === "0" && page !== this.link?.page) {
      if (this.link)
        void this.agent.client.connection.sendNotification("channel/close", { channel: this.link.channel });
      this.link = { page, sent: 0, channel: `view${++this.channels}` };
      this.toPage("open", this.link.channel);
    }
    const lines = (this.partial + text).split("\n");
    this.partial = lines.pop() ?? "";
    for (const line of lines) this.toAgent(...(JSON.parse(line) as [string, string]));
  }

  private toAgent(channel: string, text: string) {
    const { method, params } = JSON.parse(text);
    if (method === "draft/set") this.draftKey = params.key;
    const { exitCode, signalCode } = this.agent.process;
    if (exitCode === null && signalCode === null)
      void this.agent.client.connection.sendNotification("channel/data", { channel, text });
  }

  private toPage(name: string, value: unknown) {
    if (!this.link) return;
    const piece = [this.link.page, this.link.sent++, `${JSON.stringify([name, value])}\n`];
    // The page may be closing or reloading.
    this.page.evaluate(`wavedeckReceive(...${JSON.stringify(piece)})`).catch(() => {});
  }
}
