import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { PATIENT, referenceServer, typescriptServer } from "../src/mcp.ts";
import { greeter, publish } from "../src/plugins.ts";
import { Watcher } from "../src/watcher.ts";
import { allText, call, gate, lastText, outline, test } from "./fixtures.ts";

const ROOT = `\${CLAUDE_PLUGIN_ROOT}`;

/** A real server, started by a file of the plugin that notes its version and process. */
const launcher = (server, note) => `import { writeFileSync } from "node:fs";
writeFileSync(process.env.CLAUDE_PLUGIN_DATA + "/${note}", String(process.pid));
await import(${JSON.stringify(pathToFileURL(server.args[0]).href)});`;

const kit = (version) => ({
  ...greeter("kit", version),
  "commands/ship.md": `Ship $ARGUMENTS the ${version} way.`,
  "skills/style/SKILL.md": `---\nname: style\ndescription: House style\n---\nRead ${ROOT}/greeting for style ${version}.`,
  "agents/checker.md": `---\ndescription: Checks\n---\nYou are checker ${version}.`,
  "mcp.mjs": launcher(referenceServer, `mcp-${version}`),
  ".mcp.json": {
    mcpServers: {
      demo: { command: process.execPath, args: [`${ROOT}/mcp.mjs`, "stdio"], env: { KIT: `kit-${version}` } },
    },
  },
  "lsp.mjs": launcher(typescriptServer, `lsp-${version}`),
  ".lsp.json": { typescript: { ...typescriptServer, args: [`${ROOT}/lsp.mjs`, "--lsp", "--stdio"] } },
});

const GET_ENV = "mcp__plugin_kit_demo__get-env";

test("all six kinds are swapped in place while another session streams", async ({ box, model, agent }) => {
  box.writeSettings({ env: PATIENT, permissions: { allow: ["mcp__*"] } });
  box.write({ "tsconfig.json": "{}", "area.ts": "export const area = 4;\n" });
  await box.cli(["trust"]);
  const { client } = agent;
  const data = join(box.home, ".wave/deck/plugins/data/kit@direct");
  const isRunning = (note) => {
    const pid = Number(readFileSync(join(data, note), "utf8"));
    return Promise.try(() => process.kill(pid, 0)).catch(() => false);
  };

  async function expectKit(chat, version) {
    const first = model.requests.length;
    model.script(
      call("Skill", { skill: "kit:style" }),
      ({ messages }) => call("Read", { file_path: /Read (\S+) for/.exec(messages.at(-1).text)[1] }),
      call("Agent", { description: "Check", subagent_type: "kit:checker", prompt: "Look" }),
      "Checked.",
      call(GET_ENV, {}),
      call("LSP", { operation: "hover", filePath: "area.ts", line: 1, query: "area" }),
      "Shipped.",
    );
    await chat.turn("/kit:ship now");
    const [prompt, skill, file, subagent, , mcp, lsp] = model.requests.slice(first);
    expect(allText(prompt)).toContain(`Ship now the ${version} way.`);
    expect(allText(prompt)).toContain(`<<kit ${version}>>`);
    expect(skill.messages.at(-1).text).toContain(`for style ${version}`);
    expect(file.messages.at(-1).text).toContain(`<<kit ${version}>>`);
    expect(allText(subagent)).toContain(`You are checker ${version}.`);
    expect(mcp.messages.at(-1).text).toContain(`kit-${version}`);
    expect(lsp.messages.at(-1).text).toContain("const area: 4");
    expect(existsSync(join(data, `lsp-${version}`))).toBe(true);
  }

  const chat = await Watcher.create(client, { cwd: box.project });
  await chat.turn("Before");
  const { url } = publish(box, "kit", kit("1"));
  const { id } = await client.request("plugin/install", { source: url });
  await chat.send("/reload-plugins");
  await expectKit(chat, "1");

  const other = await Watcher.create(client, { cwd: box.project });
  const pause = gate();
  model.script({ text: "Half", hold: pause.opened, ...call(GET_ENV, {}) });
  await other.send("Stream");
  await other.until(() => outline(other).includes("text: Half"));
  await other.send("Queued");

  publish(box, "kit", kit("2"));
  await client.request("plugin/update", { id });
  await chat.until(() => chat.state.pluginNews?.type === "changed");
  await chat.send("/reload-plugins");
  await expectKit(chat, "2");
  expect(outline(chat)[0]).toBe("user: Before");

  // Its running turn keeps the old server, and the queued one gets the new hook.
  await other.send("/reload-plugins");
  model.script(({ messages }) => (messages.at(-1).text.includes("kit-1") ? "Old server." : "Wrong."), "Done.");
  pause.open();
  await other.until(() => outline(other).includes("text: Done.") && other.state.activity === "idle");
  expect(outline(other).filter((row) => row !== "hook")).toEqual([
    "user: Stream",
    "text: Half",
    `${GET_ENV}: done`,
    "text: Old server.",
    "user: Queued",
    "text: Done.",
  ]);
  expect(allText(model.requests.at(-1))).toContain("<<kit 2>>");

  await client.request("plugin/remove", { id });
  for (const each of [chat, other]) await each.send("/reload-plugins");
  await chat.turn("/kit:ship again");
  expect(lastText(model)).toContain("/kit:ship again");
  expect(JSON.stringify(model.requests.at(-1).body.tools)).not.toMatch(/kit[:_]|"LSP"/);
  const running = () => Promise.all(["mcp-1", "mcp-2", "lsp-1", "lsp-2"].map(isRunning));
  await expect.poll(running, { timeout: 30_000 }).toEqual([false, false, false, false]);
});
