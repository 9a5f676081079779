import { join } from "node:path";
import { claudeLog, claudePath } from "../../agent/test/history/records.ts";
import { agentLog, smallAgent, smallAgentPath } from "../src/hosting.ts";
import { install } from "../src/stand-ins.ts";
import { expect, test, violations } from "./fixtures.ts";

test("a user with no key starts on an installed agent, once it is signed in", async ({ app, box, page }) => {
  box.write({ "notes.txt": "old\n" });
  box.writeSettings({ agents: { small: smallAgent(box, ["signedOut"]) } });
  await page.goto((await box.serve({ folder: box.project })).url);
  await app.button("Use Small").click();
  await expect(page.getByRole("alert")).toContainText("small login");
  expect(await violations(page)).toEqual([]);

  box.writeSettings({ agents: { small: smallAgent(box) } });
  await app.button("Use Small").click();
  await expect(page.getByText("Small runs its own tools.")).toBeVisible();
  await app.chooseMode("Think");
  await app.composer.fill("/au");
  await expect(page.getByRole("option", { name: "/audit Look for trouble" })).toBeVisible();
  await app.send("work");
  await app.answered("All done.");
  await app.shows("notes.txt");
  await expect(app.button("Context used: 25%")).toBeVisible();
  expect(agentLog(box, "session/set_mode")).toMatchObject([{ mode: "plan" }]);

  await app.send("deploy");
  const ask = page.getByRole("region", { name: "Run" });
  await expect(ask).toContainText("“Always” tells Small: Allow for this session");
  await expect(ask.getByRole("textbox")).toHaveCount(0);
  await app.send("crash");
  await expect(page.getByRole("list", { name: /queue/i })).toContainText("crash");
  await expect(app.button("Steer")).toBeHidden();
  expect(await violations(page)).toEqual([]);
  await app.button("Allow once").click();
  await app.answered("panic: out of cheese");
  await app.button("What binds Small").click();
  await expect(page.getByRole("dialog")).toContainText("apply only to what it asks about");
  expect(await violations(page)).toEqual([]);
});

test("a user of Codex is told how to get its adapter, and trusts a folder before it reads settings there", async ({
  app,
  box,
  page,
}) => {
  install(box, { codex: "true" });
  box.env.AGENT_LOG = join(box.root, "agent.log");
  box.write({ ".codex/config.toml": "", ".wave/settings.json": '{ "agents": { "theirs": { "command": "./run" } } }' });
  await page.goto((await box.serve({ folder: box.project })).url);
  await expect(page.getByText("npm install -g @agentclientprotocol/codex-acp")).toBeVisible();
  expect(await violations(page)).toEqual([]);
  install(box, { "codex-acp": `exec "${process.execPath}" "${smallAgentPath}"` });
  await app.button("Use Codex").click();
  await app.composer.fill("hello");
  await app.composer.press("Enter");
  await expect(page.getByRole("alert")).toContainText("waits for your trust");
  await app.button("Review…").click();
  await expect(page.getByRole("dialog")).toContainText(/"command":"\.\/run".*Codex: \.codex/);
  await app.button("Trust folder").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await app.composer.press("Enter");
  await app.answered("Heard hello");
});

test("the model picker hands a chat to an agent and offers its models", async ({ app, box, model, page }) => {
  box.writeSettings({ agents: { small: smallAgent(box) } });
  model.script("It is marzipan.");
  await app.open();
  await app.send("What is it?");
  await app.answered("It is marzipan.");
  await page.getByRole("button", { name: "Model: scripted-1" }).click();
  await page.getByRole("option", { name: "Small Agent" }).click();
  await app.button("Model: Small").click();
  await expect(page.getByRole("option", { name: "deep Small" })).toBeVisible();
  await page.getByRole("option", { name: "deep Small" }).click();
  await expect(app.button("Model: deep · Small")).toBeVisible();
  await app.send("more");
  await app.answered("Heard more");
  expect(agentLog(box, "session/prompt")[0].texts[0]).toContain("It is marzipan.");
  expect(agentLog(box, "session/set_config_option")).toMatchObject([{ model: "deep" }]);
});

test("History resumes a conversation in place", async ({ app, box, page }) => {
  box.writeSettings({ agents: { "claude-code": smallAgent(box, [], { name: "Claude Code" }) } });
  box.write({ [claudePath("abc-1")]: claudeLog(box.project, "Why is it slow?", "An index is missing.") }, box.home);
  await app.open();
  await app.button("History").click();
  await page.getByRole("option", { name: "Why is it slow?" }).click();
  await expect(app.button("Resume here")).toBeVisible();
  await app.button("Resume here").click();
  await expect(app.button("Model: Claude Code")).toBeVisible();
  await app.send("more");
  await app.answered("Heard more");
  await app.shows("An index is missing.");
  expect(agentLog(box, "session/load")).toMatchObject([{ sessionId: "abc-1" }]);
});
