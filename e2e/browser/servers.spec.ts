import { guardWithOAuth, PATIENT, referenceServer, startHttpReference, typescriptServer } from "../src/mcp.ts";
import { expect, test, violations } from "./fixtures.ts";

test("/mcp shows each server, logs in to one, and starts a language server", async ({ app, page, box, model }) => {
  using reference = await startHttpReference(box.home);
  using guarded = await guardWithOAuth(reference.forward);
  const mcpServers = {
    everything: referenceServer,
    tracker: { url: `${guarded.resource.origin}/mcp` },
    broken: { command: "no-such-server" },
  };
  box.write({ ".mcp.json": JSON.stringify({ mcpServers }), ".lsp.json": JSON.stringify({ ts: typescriptServer }) });
  box.writeSettings({ env: PATIENT, autoMemoryEnabled: false });
  await box.cli(["trust"]);
  await app.open();
  await app.composer.fill("/mcp");
  await app.composer.press("Enter");

  const entry = (name) => page.getByRole("listitem").filter({ has: page.getByText(name, { exact: true }) });
  await expect(entry("everything")).toContainText("Connected");
  await expect(entry("broken")).toContainText("The program no-such-server was not found.");
  await expect(entry("tracker")).toContainText("Needs a login");
  await entry("everything").getByRole("button", { name: /tools/ }).click();
  await expect(entry("everything")).toContainText("mcp__everything__echo");
  await app.button("Start: ts").click();
  await expect(entry("ts")).toContainText("Running");
  expect(await violations(page)).toEqual([]);

  await app.button("Log in: tracker").click();
  await Promise.all([page.context().waitForEvent("page"), app.button("Open the login page").click()]);
  await expect(entry("tracker")).toContainText("Connected");
  await app.button("Log out: tracker").click();
  await expect(entry("tracker")).toContainText("Needs a login");

  await page.getByRole("checkbox", { name: "On: broken" }).uncheck();
  await expect(entry("broken")).toContainText("Switched off");

  await app.button("Back to the chat").click();
  model.script({ calls: [{ name: "mcp__everything__echo", input: { message: "hello" } }] }, "Echoed");
  await app.send("Echo");
  await expect(page.getByRole("region", { name: "Allow mcp__everything__echo?" })).toContainText('"message": "hello"');
  await app.shows("MCP server tracker: It needs a login");
  await app.button("Allow once").click();
  await app.answered("Echoed");
  await app.button("Show servers").click();
  await expect(entry("everything")).toBeVisible();
});
