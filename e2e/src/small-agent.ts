// An agent on the SDK for what real ones do only on a bad day. A message names what it does; so does its argument, at the start.
import { spawn } from "node:child_process";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk";

const traits = process.argv.slice(2);
const log = (event: object): void =>
  appendFileSync(process.env.AGENT_LOG ?? "", `${JSON.stringify({ pid: process.pid, ...event })}\n`);
const never = new Promise<never>(() => setInterval(() => {}, 1e6));

const startHelper = (detached: boolean): number | undefined =>
  spawn("sleep", ["3600"], { stdio: "ignore", detached }).pid;
log({ method: "start", helper: startHelper(false), env: process.env });
if (traits.includes("banner")) console.log("Welcome to Small 1.0!\n[1, 2]");
if (traits.includes("dies")) {
  console.error("\x1b[31mNo such option: --acp\x1b[0m");
  process.exit(2);
}
if (traits.includes("babbles")) setInterval(() => console.log("blah ".repeat(20_000)), 1);
if (traits.includes("mute")) console.log("Press Enter to go on");
if (traits.includes("babbles") || traits.includes("mute")) await never;

const cancelled = new EventTarget();
let cwd = "";

const models = (currentValue: string): acp.SessionConfigOption[] => [
  {
    type: "select",
    id: "brain",
    name: "Model",
    category: "model",
    currentValue,
    options: ["quick", "deep"].map((value) => ({ value, name: value })),
  },
];
const offers: acp.LoadSessionResponse = traits.includes("plain")
  ? {}
  : {
      configOptions: models("quick"),
      modes: {
        currentModeId: "build",
        availableModes: [
          { id: "build", name: "Build", description: "Changes files" },
          { id: "plan", name: "Think", description: "Only reads" },
        ],
      },
    };

async function act(word: string, client: acp.AgentContext, sessionId: string): Promise<acp.StopReason> {
  const send = (update: acp.SessionUpdate): Promise<void> => client.notify("session/update", { sessionId, update });
  const say = (text: string): Promise<void> =>
    send({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });
  const ask = async (toolCall: acp.ToolCallUpdate): Promise<void> => {
    const options: acp.PermissionOption[] = (["allow_always", "allow_once", "reject_once"] as const).map((kind) => ({
      kind,
      optionId: kind,
      name: kind === "allow_always" ? "Allow for this session" : kind,
    }));
    const { outcome } = await client.request("session/request_permission", { sessionId, toolCall, options });
    const answer = outcome.outcome === "selected" ? outcome.optionId : outcome.outcome;
    const status = answer.startsWith("allow") ? "completed" : "failed";
    await send({ sessionUpdate: "tool_call_update", toolCallId: toolCall.toolCallId, status });
    await say(answer);
  };
  if (word.startsWith("{")) {
    await ask({ toolCallId: "c", title: "A call", ...JSON.parse(word) });
    return "end_turn";
  }
  switch (word) {
    case "serve": {
      const rawInput = { command: "make serve" };
      log({ method: "serve", helper: startHelper(true) });
      await send({ sessionUpdate: "tool_call", toolCallId: "e", title: "Serve", kind: "execute", rawInput });
      return never;
    }
    case "work": {
      const path = join(cwd, "notes.txt");
      await send({ sessionUpdate: "agent_thought_chunk", content: { type: "text", text: "Let me see." } });
      await send({
        sessionUpdate: "plan",
        entries: [{ content: "Edit the notes", status: "in_progress", priority: "high" }],
      });
      await send({ sessionUpdate: "tool_call", toolCallId: "a", title: "Reading", kind: "read" });
      await send({
        sessionUpdate: "tool_call",
        toolCallId: "b",
        title: "Editing",
        kind: "edit",
        locations: [{ path }],
      });
      const oldText = readFileSync(path, "utf8");
      writeFileSync(path, "new\n");
      writeFileSync(join(cwd, "untold.txt"), "nobody said\n");
      const content = [{ type: "diff", path, oldText, newText: "new\n" } as const];
      await send({ sessionUpdate: "tool_call_update", toolCallId: "b", status: "completed", content });
      await send({
        sessionUpdate: "tool_call_update",
        toolCallId: "a",
        status: "completed",
        rawInput: { path },
        rawOutput: oldText,
      });
      await send({ sessionUpdate: "usage_update", used: 500, size: 2000 });
      for (const piece of ["All ", "done."]) await say(piece);
      break;
    }
    case "deploy":
      await ask({ toolCallId: "c", title: "Deploy", kind: "execute", rawInput: { command: "make deploy" } });
      break;
    case "peek":
      await ask({ toolCallId: "c", title: "Peek", kind: "read", locations: [{ path: join(cwd, ".env") }] });
      break;
    case "propose":
      await ask({ toolCallId: "c", title: "Ready?", kind: "switch_mode", rawInput: { plan: "1. Do it." } });
      await send({ sessionUpdate: "current_mode_update", currentModeId: "build" });
      break;
    case "crash":
      await send({
        sessionUpdate: "tool_call",
        toolCallId: "d",
        title: "Build",
        kind: "execute",
        status: "in_progress",
      });
      await say("Half a");
      process.stderr.write(`panic: out of cheese ${process.env.SMALL_TOKEN} ${process.env.LOGIN_TOKEN ?? ""}\n`, () =>
        process.exit(3),
      );
      return never;
    case "hang":
      await say("Hmm");
      return never;
    case "wait":
      await say("Waiting");
      return new Promise((resolve) => cancelled.addEventListener("cancel", () => resolve("cancelled")));
    case "quota":
      throw new acp.RequestError(429, "The daily quota is used up");
    default:
      await say(`Heard ${word}`);
  }
  return "end_turn";
}

acp
  .agent({ name: "small" })
  .onRequest("initialize", () => ({
    protocolVersion: acp.PROTOCOL_VERSION,
    agentCapabilities: { loadSession: !traits.includes("plain") },
    authMethods: [{ id: "web", name: "Web", description: "Run `small login`" }],
  }))
  .onRequest("session/new", async ({ method, params, client }) => {
    if (traits.includes("signedOut")) throw acp.RequestError.authRequired();
    log({ method });
    cwd = params.cwd;
    const sessionId = `small-${process.pid}`;
    const availableCommands = traits.includes("plain") ? [] : [{ name: "audit", description: "Look for trouble" }];
    const update = { sessionUpdate: "available_commands_update", availableCommands } as const;
    const offer = (): Promise<void> => client.notify("session/update", { sessionId, update });
    if (traits.includes("late")) setTimeout(offer, 20);
    else await offer();
    return { sessionId, ...offers };
  })
  .onRequest("session/load", async ({ method, params, client }) => {
    log({ method, sessionId: params.sessionId });
    if (traits.includes("forgetful")) throw acp.RequestError.resourceNotFound(params.sessionId);
    cwd = params.cwd;
    const update = { sessionUpdate: "agent_message_chunk", content: { type: "text", text: "A replay" } } as const;
    await client.notify("session/update", { sessionId: params.sessionId, update });
    return { ...offers, modes: offers.modes && { ...offers.modes, currentModeId: process.env.LEFT_IN ?? "build" } };
  })
  .onRequest("session/set_mode", ({ method, params }) => log({ method, mode: params.modeId }))
  .onRequest("session/set_config_option", ({ method, params }) => {
    log({ method, model: params.value });
    return { configOptions: models(String(params.value)) };
  })
  .onRequest("session/prompt", async ({ method, params, client }) => {
    const texts = params.prompt.map((block) => (block.type === "text" ? block.text : block.type));
    log({ method, texts });
    return { stopReason: await act(texts.at(-1) ?? "", client, params.sessionId) };
  })
  .onNotification("session/cancel", () => void cancelled.dispatchEvent(new Event("cancel")))
  .connect(
    acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin) as ReadableStream<Uint8Array>),
  );
