import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { expect, test, vi } from "vitest";
import { toolSpec, builtInTools as tools } from "../../src/tools/index.ts";
import { bench } from "./bench.ts";

test("the specs are small and plain", () => {
  const json = JSON.stringify(tools.map(toolSpec));
  expect(Buffer.byteLength(json)).toBeLessThanOrEqual(9000);
  expect(json).not.toMatch(/\$schema|\$ref|maximum|anyOf|additionalProperties/);
  expect(tools.map(toolSpec)[0].parameters).toMatchObject({
    required: ["file_path"],
    properties: { offset: { type: "integer", description: expect.any(String) } },
  });
});

test("only tools that read may overlap, and each declares what it touches", () => {
  const access = (name, input) => {
    const tool = tools.find((each) => each.name === name);
    return tool.access(tool.schema.parse({ ...input, unknown: 1 }), resolve("/project"));
  };
  expect(tools.filter((tool) => tool.concurrent).map((tool) => tool.name)).toEqual([
    "Read",
    "Grep",
    "Glob",
    "WebFetch",
  ]);
  expect(access("Read", { file_path: "~/a" })).toEqual({ kind: "read", path: join(homedir(), "a") });
  expect(access("Write", { file_path: "../a", content: "" })).toEqual({ kind: "write", path: resolve("/a") });
  expect(access("Grep", { pattern: "a" })).toEqual({ kind: "read", path: resolve("/project") });
  expect(access("Bash", { command: "ls" })).toEqual({ kind: "command", command: "ls" });
});

test("TodoWrite hands its list to the view", async () => {
  const todos = [{ content: "Test", status: "in_progress" }];
  expect((await bench().call("TodoWrite", { todos })).detail).toEqual({ todos });
});

test("AskUserQuestion pairs answers with questions, or passes a refusal on", async () => {
  const ask = vi.fn().mockResolvedValueOnce({ type: "answers", answers: ["Blue"] });
  ask.mockResolvedValueOnce({ type: "refuse", reason: "Later" });
  const b = bench({}, { ask });
  const input = { questions: [{ question: "Colour?", options: [{ label: "Blue" }] }] };
  expect((await b.call("AskUserQuestion", input)).detail.answers).toEqual([{ question: "Colour?", answer: "Blue" }]);
  expect(await b.call("AskUserQuestion", input)).toMatchObject({
    outcome: "refused",
    text: expect.stringContaining("Later"),
  });
});

test("ExitPlanMode leaves plan mode only on approval", async () => {
  let mode = "plan";
  const ask = vi.fn().mockResolvedValueOnce({ type: "refuse" });
  ask.mockResolvedValueOnce({ type: "approvePlan", mode: "acceptEdits" });
  const setMode = async (next) => {
    mode = next;
  };
  const b = bench({}, { ask, mode: () => mode, setMode });
  const exit = () => b.call("ExitPlanMode", { plan: "Do it" });
  expect([(await exit()).outcome, mode]).toEqual(["refused", "plan"]);
  expect([(await exit()).outcome, mode]).toEqual(["done", "acceptEdits"]);
  expect((await exit()).text).toContain("not in plan mode");
});
