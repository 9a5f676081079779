import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./fixtures.ts";
import { IdeHost } from "./ide-host.ts";
import { expectAccessible, expectTree, headings, open, storeTree } from "./sessions.ts";

test("with no folder picked yet, a new chat says so and sends nothing", async ({ app, page, box, model }) => {
  box.connect(model);
  await app.openFresh();
  await app.button("New chat").click();
  await expect(app.composer).toHaveAttribute("placeholder", "Choose a folder to start");
  for (const name of ["Send", "Attach files", "Permission mode"])
    await expect(page.getByRole("button", { name })).toBeDisabled();
  expect(existsSync(join(box.home, ".wave/deck/recent-folders.json"))).toBe(false);
});

test("a new chat starts in the folder picked last, whichever session was open", async ({ app, page, box }) => {
  storeTree(box, { shop: ["Cart"], blog: ["Feed"] });
  await box.stdio().client.request("folder/pick", { path: join(box.root, "blog") });
  await app.open();
  await open(app, "Cart");
  await app.button("New chat").click();
  await expect(app.button("Change the folder: project")).toBeVisible();
  await expectAccessible(app);

  const recent = page.getByRole("list", { name: "Recent folders" });
  await recent.getByRole("button", { name: /^blog/ }).click();
  await expect(app.button("Change the folder: blog")).toBeVisible();
  await app.send("Another");
  await app.answered("OK");
  await expectTree(app, ["blog", "Another", "Feed", "shop", "Cart"]);
  const state = readFileSync(box.transcriptPath(page.url().split("/").at(-1) ?? ""), "utf8")
    .trim()
    .split("\n")
    .at(-1);
  expect(JSON.parse(state ?? "").state.model).toBeUndefined();

  await app.button("New chat").click();
  await app.button("Remove project from the list").click();
  await expect(recent).toBeHidden();
  await page.goto(app.server.url);
  await expect(headings(app)).toHaveText("New chat");
  await expect(app.button("Change the folder: blog")).toBeVisible();
  await expect(recent).toBeHidden();
});

test("in an IDE the project comes first, and every new chat starts in it", async ({ app, page, box, model }) => {
  storeTree(box, { shop: ["Cart"], project: ["Ours"] });
  box.connect(model);
  await box.stdio().client.request("folder/pick", { path: join(box.root, "shop") });
  const ide = new IdeHost(page, box);
  await ide.startAgent();
  await ide.show({ kind: "workbench" });
  await expect(app.button("Change the folder: project")).toBeVisible();
  await page.getByRole("list", { name: "Recent folders" }).getByRole("button", { name: /^shop/ }).click();
  await expect(app.button("Change the folder: shop")).toBeVisible();
  await app.send("Elsewhere");
  await expectTree(app, ["project", "Ours", "shop", "Elsewhere", "Cart"]);

  await app.button("Session actions").click();
  await page.getByRole("menuitem", { name: "Export as Markdown" }).click();
  await expect.poll(() => ide.asked).toEqual([["ide/openFile", { path: expect.stringMatching(/\.md$/) }]]);
  await app.button("New chat").click();
  await expect(app.button("Change the folder: project")).toBeVisible();
});
