import { test as base, expect, type Page } from "@playwright/test";
import axe from "axe-core";
import { Sandbox } from "../src/harness.ts";
import { type ScriptedModel, startScriptedModel } from "../src/scripted-model.ts";

export { gate, halves, never } from "../src/scripted-model/pauses.ts";

export { expect };

/** The built agent, serving the built webview to one page. */
export class App {
  readonly composer;
  readonly conversation;
  readonly sessions;
  server!: Awaited<ReturnType<Sandbox["serve"]>>;

  constructor(
    readonly page: Page,
    private readonly box: Sandbox,
    private readonly model: ScriptedModel,
  ) {
    this.composer = page.getByRole("textbox", { name: "Message", exact: true });
    this.conversation = page.getByRole("log", { name: "Conversation" });
    this.sessions = page.getByRole("navigation", { name: "Sessions" });
  }

  /** As on a first run: no model and no folder. */
  async openFresh() {
    this.server = await this.box.serve();
    await this.page.goto(this.server.url);
  }

  /** Ready to chat. */
  async open() {
    this.box.connect(this.model);
    this.server = await this.box.serve({ folder: this.box.project });
    await this.page.goto(this.server.url);
    await expect(this.composer).toBeEnabled();
  }

  async killAgent() {
    await this.server.kill("SIGKILL");
    await expect(this.page.getByText("Reconnecting to Wavedeck…")).toBeVisible();
  }

  async restartAgent() {
    this.server = await this.box.serve({ port: this.server.port });
    await expect(this.page.getByText("Reconnecting to Wavedeck…")).toBeHidden();
  }

  button(name: string) {
    return this.page.getByRole("button", { name, exact: true });
  }

  distanceFromEnd() {
    return this.conversation.evaluate((log) => Math.round(log.scrollHeight - log.scrollTop - log.clientHeight));
  }

  async send(text: string) {
    await this.composer.fill(text);
    await this.composer.press("Enter");
    await expect(this.conversation).toBeVisible();
  }

  async shows(text: string | RegExp) {
    await expect(this.conversation).toContainText(text);
  }

  /** Waits for a turn that ends in this text. */
  async answered(text: string | RegExp) {
    await this.shows(text);
    await expect(this.button("Stop")).toBeHidden();
  }

  async chooseMode(name: string) {
    await this.page.getByRole("button", { name: "Permission mode" }).click();
    await this.page.getByRole("menuitemradio", { name }).click();
    await expect(this.button(`Permission mode: ${name}`)).toBeVisible();
  }
}

export const test = base.extend<{ box: Sandbox; model: ScriptedModel; app: App }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async box({}, use) {
    const box = new Sandbox();
    await use(box);
    await box.dispose();
  },
  // biome-ignore lint/correctness/noEmptyPattern: as above
  async model({}, use) {
    const model = await startScriptedModel();
    await use(model);
    await model.close();
  },
  async app({ page, box, model }, use) {
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => /Content Security Policy/.test(message.text()) && errors.push(message.text()));
    await use(new App(page, box, model));
    expect(errors).toEqual([]);
  },
});

/** What axe finds wrong with the page as it is now. */
export async function violations(page: Page) {
  await page.evaluate(`void (window.axe || (() => { ${axe.source} })())`);
  const results = await page.evaluate<axe.AxeResults>("axe.run({ resultTypes: ['violations'] })");
  return results.violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
  );
}

export const bash = (command: string, more = {}) => ({ name: "Bash", input: { command, ...more } });

export const lastSent = (model: ScriptedModel) => model.requests.at(-1)?.messages.at(-1)?.text;

export const PIXEL = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);
