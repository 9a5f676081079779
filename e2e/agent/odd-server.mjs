// An MCP server with the bad habits that the reference server lacks. It logs its process and a child's to `PIDS`.
import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

const child = spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"], { stdio: "ignore" });
appendFileSync(process.env.PIDS, `${process.pid} ${child.pid}\n`);
console.log("Starting up...");

const modern = process.argv.includes("--modern");
const inputSchema = { type: "object", anyOf: [{ properties: { size: { type: "number" } } }] };
const names = ["where", "hang", "flood", "crash", "grow", "dotted.name", "dotted_name", "long".repeat(30)];
const capabilities = { tools: { listChanged: !modern } };
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));

createInterface(process.stdin).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const answer = (result) => send({ id, result: { ...(modern && { resultType: "complete" }), ...result } });
  const say = (text) => answer({ content: [{ type: "text", text }] });
  const cache = modern && { ttlMs: 0, cacheScope: "private" };
  if (method === "server/discover") answer({ supportedVersions: ["2026-07-28"], capabilities, ...cache });
  if (method === "initialize" && modern) send({ id, error: { code: -32601, message: "Method not found" } });
  if (method === "initialize" && !modern)
    answer({ protocolVersion: params.protocolVersion, capabilities, serverInfo: { name: "odd", version: "1" } });
  if (method === "tools/list") answer({ tools: names.reverse().map((name) => ({ name, inputSchema })), ...cache });
  if (method !== "tools/call" || params.name === "hang") return;
  if (params.name === "crash") {
    console.error(`Out of luck with ${process.env.ODD_TOKEN}`);
    process.exit(3);
  }
  if (params.name === "grow") {
    names.push("grown");
    send({ method: "notifications/tools/list_changed" });
  }
  if (params.name === "where") say(process.cwd());
  else say(params.name === "flood" ? "x".repeat(params.arguments.size) : params.name);
});
