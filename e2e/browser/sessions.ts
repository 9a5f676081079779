import type { Sandbox } from "../src/harness.ts";
import { storeShortSession } from "../src/short-sessions.ts";
import { type App, expect, violations } from "./fixtures.ts";

/** Stores sessions so that the tree lists them in this order, and returns their ids by title. */
export function storeTree(box: Sandbox, titlesByFolder: Record<string, string[]>) {
  let createdAt = Date.now();
  const stored = Object.entries(titlesByFolder).flatMap(([folder, titles]) =>
    titles.map((title) => [title, storeShortSession(box, title, { folder, createdAt: createdAt-- })]),
  );
  return Object.fromEntries(stored);
}

export const tree = (app: App) => app.sessions.getByRole("list", { name: "Sessions by folder" });
export const row = (app: App, title: string) => tree(app).getByRole("link", { name: title });
export const group = (app: App, name: string) => tree(app).getByRole("button", { name, exact: true });
export const mark = (app: App, title: string) => row(app, title).locator("[role=img]");
export const search = (app: App) => app.page.getByRole("searchbox", { name: "Search sessions" });
export const headings = (app: App) => app.page.locator(".chat-header h1");

/** Groups and sessions, from the top. */
export async function expectTree(app: App, names: string[]) {
  await expect(tree(app).locator(".truncate")).toHaveText(names);
}

export async function open(app: App, title: string) {
  await row(app, title).click();
  await expect(app.composer).toBeFocused();
}

export async function fromRowMenu(app: App, title: string, name: string) {
  await row(app, title).click({ button: "right" });
  await app.page.getByRole("menuitem", { name }).click();
}

export async function expectAccessible({ page }: App) {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    expect.soft(await violations(page), colorScheme).toEqual([]);
  }
}

/** Lets a test delay or refuse the page's requests. A rule that returns a text refuses with it. */
export async function intercept({ page }: App) {
  const rules: Record<string, (params: Record<string, unknown>) => unknown> = {};
  await page.routeWebSocket(/./, (socket) => {
    const agent = socket.connectToServer();
    socket.onMessage(async (text) => {
      const { id, method, params } = JSON.parse(String(text));
      const message = await rules[method]?.(params);
      if (typeof message !== "string") agent.send(text);
      else socket.send(JSON.stringify({ jsonrpc: "2.0", id, error: { code: -32603, message } }));
    });
  });
  return rules;
}
