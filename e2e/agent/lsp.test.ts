import { join } from "node:path";
import { expect } from "vitest";
import { repositoryRoot } from "../src/harness.ts";
import { typescriptServer } from "../src/mcp.ts";
import { call, lastText, test } from "./fixtures.ts";

async function setUp({ box, model, chat }, servers) {
  box.write({ ".lsp.json": JSON.stringify(servers) });
  box.writeSettings({
    autoMemoryEnabled: false,
    permissions: { permissionMode: "acceptEdits", deny: ["Read(private.ts)"] },
  });
  const hasTool = () => model.requests.at(-1).body.tools.some((tool) => tool.function.name === "LSP");
  await chat.turn("Untrusted");
  expect(hasTool()).toBe(false);
  await box.cli(["trust"]);
  return async (name, input) => {
    model.script(call(name, input));
    await chat.turn(name);
    return lastText(model);
  };
}

test("TypeScript's server answers questions and reports what an edit breaks", async ({ box, model, chat }) => {
  box.write({
    "tsconfig.json": '{ "compilerOptions": { "strict": true } }',
    "area.ts":
      "\ufeff/** In square metres. */\r\nexport function area(side: number) {\r\n  return side * side;\r\n}\r\n",
    "my main.ts": 'import { area } from "./area";\nexport const größe = area(2);\n',
    "private.ts": 'import { area } from "./area";\n',
  });
  const ran = await setUp({ box, model, chat }, { typescript: typescriptServer });
  const ask = (operation, more) => ran("LSP", { operation, filePath: "my main.ts", line: 2, query: "area", ...more });

  expect(await ask("goToDefinition")).toBe("area.ts:2:17 export function area(side: number) {");
  const references = await ask("findReferences", { query: undefined, character: 22 });
  expect(references).toContain("my main.ts:2:22 export const größe = area(2);");
  expect(references).not.toContain("private.ts");
  expect(await ask("hover")).toMatch(/area\(side: number\): number[\s\S]*In square metres/);
  expect(await ask("documentSymbol", { filePath: "area.ts" })).toBe("area.ts:2:17 function area");
  expect(await ask("workspaceSymbol", { query: "größe" })).toContain("my main.ts:2:14");
  expect(await ask("hover", { query: "volume" })).toContain('Line 2 does not hold "volume"');
  expect(await ask("hover", { filePath: "tsconfig.json" })).toContain("No language server is set up");
  expect(await ask("hover", { filePath: "private.ts" })).toContain("blocked by the deny rule");

  const edit = (old_string, new_string) => ran("Edit", { file_path: "my main.ts", old_string, new_string });
  expect(await edit("area(2)", 'area("2")')).toMatch(/language server reports in this file:\nline 2, error: Argument/);
  box.write({ "area.ts": "export function area(side: string) {}\n" });
  expect(await edit('"2"', '"3"')).not.toContain("reports");
  expect((await chat.client.request("server/list", { cwd: box.project })).lsp).toMatchObject([
    { name: "typescript", status: "connected", endings: [".ts"] },
  ]);
});

test("published diagnostics count, and a dead or silent server fails no edit", async ({ box, model, chat }) => {
  const server = (ending, script, diagnosticsTimeout = 60_000) => ({
    command: process.execPath,
    args: ["-e", script],
    extensionToLanguage: { [ending]: "plain" },
    diagnosticsTimeout,
    maxRestarts: 1,
  });
  const publishing = `
    const rpc = require("node:module").createRequire(${JSON.stringify(join(repositoryRoot, "e2e/"))})("vscode-jsonrpc/node");
    const connection = rpc.createMessageConnection(process.stdin, process.stdout);
    connection.onRequest("initialize", () => ({ capabilities: {} }));
    connection.onNotification("textDocument/didOpen", ({ textDocument: { uri } }) => {
      const range = { start: { line: 0 } };
      if (uri.includes("pulled")) {
        connection.onRequest("textDocument/diagnostic", () => ({ items: [{ range, message: "Asked for" }] }));
        return connection.sendRequest("client/registerCapability", { registrations: [{ method: "textDocument/diagnostic" }] });
      }
      const diagnostics = uri.includes("clean") ? [] : [{ range, severity: 2, message: "Too plain" }, { range, severity: 4, message: "A hint" }];
      connection.sendNotification("textDocument/publishDiagnostics", { uri, diagnostics });
    });
    connection.listen();`;
  const ran = await setUp(
    { box, model, chat },
    {
      publishing: server(".a", publishing, 3_600_000),
      dead: server(".b", 'console.error("No licence"); process.exit(2)'),
      silent: server(".c", "setInterval(() => {}, 1000)", 20),
    },
  );
  const write = (file_path) => ran("Write", { file_path, content: "text\n" });
  expect(await write("x.a")).toMatch(/in this file:\nline 1, warning: Too plain$/);
  // Like TypeScript's older server, it does not repeat that a file is clean.
  await write("clean.a");
  expect(await ran("Edit", { file_path: "clean.a", old_string: "text", new_string: "more" })).toMatch(
    /^Edited [^\n]+$/,
  );
  expect(await write("pulled.a")).toMatch(/line 1, error: Asked for$/);
  for (const file of ["x.b", "x.c"]) expect(await write(file)).toMatch(/^Created [^\n]+$/);
  const symbols = () => ran("LSP", { operation: "documentSymbol", filePath: "x.b" });
  expect(await symbols()).toMatch(/It exited with code 2\.\nNo licence$/);
  expect(await symbols()).toContain("restart it under /mcp");
  expect((await chat.client.request("server/list", { cwd: box.project })).lsp).toMatchObject([
    { status: "connected" },
    { status: "failed", problem: "It exited with code 2.\nNo licence" },
    { name: "silent" },
  ]);
});
