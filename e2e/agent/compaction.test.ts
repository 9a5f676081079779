import { expect } from "vitest";
import { Watcher } from "../src/watcher.ts";
import { allText, call, outline, test } from "./fixtures.ts";

const asksForSummary = (request) => request.messages.at(-1).text.includes("Summarize the conversation");
const TASK = "Rename frobnicate to twiddle, and keep the public API.";

test("a long turn compacts by itself and keeps the task and the latest step word for word", async ({
  box,
  model,
  chat,
}) => {
  box.writeSettings({ models: { "scripted-1": { maxInputTokens: 12_000 } } });
  for (let n = 0; n < 30; n++) box.write({ [`${n}.txt`]: `file-${n} ${"lorem ipsum ".repeat(10)}\n`.repeat(25) });
  let step = 0;
  model.otherwise((request) => {
    if (asksForSummary(request)) return "Read some files.";
    return step < 30 ? { ...call("Read", { file_path: `${step++}.txt` }), usage: null } : "Done.";
  });
  await chat.turn(TASK);
  expect(outline(chat).at(-1)).toBe("text: Done.");
  expect(outline(chat).filter((row) => row === "compaction").length).toBeGreaterThan(1);
  for (const [index, request] of model.requests.filter((each) => !asksForSummary(each)).entries()) {
    expect(allText(request)).toContain(TASK);
    if (index > 0) expect(request.messages.at(-1).text).toContain(`file-${index - 1} `);
    expect(JSON.stringify(request.body).length / 4).toBeLessThan(12_000);
  }
});

test("/compact takes a focus, and its result survives a restart", async ({ box, model, agent, chat }) => {
  model.script("long answer ".repeat(500), "second answer", "THE SUMMARY");
  await chat.turn(TASK);
  await chat.turn("And the docs");
  await chat.turn("/compact the API");
  expect(allText(model.requests[2])).toContain("focus on: the API");
  await agent.kill();
  await (await Watcher.attach(box.stdio().client, chat.sessionId)).turn("Next");
  const sent = allText(model.requests[3]);
  for (const kept of [TASK, "THE SUMMARY", "And the docs", "second answer"]) expect(sent).toContain(kept);
  expect(sent).not.toContain("long answer");
});

test("a server's overflow error leads to compaction, and teaches the window", async ({ model, chat }) => {
  const message = "This model's maximum context length is 8192 tokens. However, your messages resulted in 9000 tokens.";
  const overflow = { status: 400, body: { error: { message, code: "context_length_exceeded" } } };
  model.script("long answer ".repeat(1000), overflow, overflow, "Summary.", "Fits now.");
  await chat.turn(TASK);
  await chat.turn("More");
  expect(outline(chat).slice(2)).toEqual(["user: More", "compaction", "text: Fits now."]);
  expect(chat.state.context.limit).toBe(8192);
});

test("compaction that does not help stops the turn", async ({ box, model, chat }) => {
  box.write({ "a.txt": "a" });
  model.otherwise((request) =>
    asksForSummary(request)
      ? "Summary."
      : { ...call("Read", { file_path: "a.txt" }), usage: { input: 199_000, output: 5 } },
  );
  await chat.turn(TASK);
  expect(outline(chat).at(-1)).toBe("notice: compactionFailed");
  expect(model.requests.length).toBeLessThan(6);
});

test("a summary that is cut or empty changes nothing", async ({ model, chat }) => {
  model.script("first answer", { text: "Half a summ", finish: "length" }, "", "");
  await chat.turn(TASK);
  await chat.turn("/compact");
  expect(outline(chat).at(-1)).toBe("notice: compactionFailed");
  await chat.turn("Next");
  expect(allText(model.requests.at(-1))).toContain("first answer");
});

test("the model sees results that are large for its window, and keeps its task after being steered", async ({
  box,
  model,
  chat,
}) => {
  box.writeSettings({ models: { "scripted-1": { maxInputTokens: 16_000 } } });
  box.write({ "big.txt": `FIRST LINE\n${"lorem ipsum dolor sit amet\n".repeat(3000)}` });
  const task = `${"Mind this. ".repeat(800)}${TASK}${" And this.".repeat(100)}`;
  await chat.turn("hi");
  let step = 0;
  model.otherwise(async (request) => {
    if (asksForSummary(request)) return "Read it.";
    if (++step === 2) await chat.send("use tabs", { steer: true });
    return step < 9 ? call("Read", { file_path: "big.txt", limit: 1000 + step }) : "Done.";
  });
  await chat.turn(task);
  expect(outline(chat).at(-1)).toBe("text: Done.");
  expect(outline(chat)).toContain("compaction");
  for (const request of model.requests.filter((each) => !asksForSummary(each)).slice(4)) {
    expect(request.messages.at(-1).text).toContain("FIRST LINE");
    for (const kept of [task, "use tabs"]) expect(allText(request)).toContain(kept);
  }
});

test("a very large request is compacted once, and its attachment can still be read", async ({ box, model, chat }) => {
  box.writeSettings({ models: { "scripted-1": { maxInputTokens: 32_000 } } });
  const attachment = await chat.client.request("attachment/put", {
    name: "spec.txt",
    mediaType: "text/plain",
    base64: btoa("the spec"),
  });
  let step = 0;
  model.otherwise((request) => {
    if (asksForSummary(request)) return "Summary.";
    const file_path = /stored as ([^\s:)]+)/.exec(allText(request))[1];
    return ++step < 6 ? call("Read", { file_path, limit: step }) : "Done.";
  });
  await chat.turn({ text: "log line ".repeat(11_500), attachments: [attachment] });
  expect(outline(chat).filter((row) => row === "compaction")).toHaveLength(1);
  expect(outline(chat).slice(-2)).toEqual(["Read: done", "text: Done."]);
});
