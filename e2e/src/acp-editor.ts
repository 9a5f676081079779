import { readFileSync, writeFileSync } from "node:fs";
import { Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk";
import type { Running, Sandbox } from "./harness.ts";

/** An editor made of the SDK's own client, which drives `wavedeck acp`. */
export class AcpEditor {
  readonly running: Running;
  readonly agent: acp.ClientContext;
  readonly updates: acp.SessionUpdate[] = [];
  readonly asked: acp.RequestPermissionRequest[] = [];
  /** The files that are open, by path. */
  readonly buffers = new Map<string, string>();
  readonly written: string[] = [];
  /** Picks an option's id. */
  decide: (request: acp.RequestPermissionRequest) => string | Promise<string> = () => "allow";
  form: Record<string, acp.ElicitationContentValue> = {};

  constructor(private readonly box: Sandbox) {
    this.running = box.start(["acp"]);
    const { stdin, stdout, stderr } = this.running.process;
    stderr.pipe(process.stderr, { end: false });
    this.agent = acp
      .client({ name: "editor" })
      .onNotification("session/update", ({ params }) => void this.updates.push(params.update))
      .onRequest("session/request_permission", async ({ params }) => {
        this.asked.push(params);
        return { outcome: { outcome: "selected", optionId: await this.decide(params) } };
      })
      .onRequest("elicitation/create", () => ({ action: "accept", content: this.form }))
      .onRequest("fs/read_text_file", ({ params: { path } }) => ({
        content: this.buffers.get(path) ?? readFileSync(path, "utf8"),
      }))
      .onRequest("fs/write_text_file", ({ params: { path, content } }) => {
        if (this.buffers.has(path)) this.buffers.set(path, content);
        writeFileSync(path, content);
        this.written.push(path);
      })
      .connect(acp.ndJsonStream(Writable.toWeb(stdin), Readable.toWeb(stdout) as ReadableStream<Uint8Array>)).agent;
  }

  initialize(clientCapabilities: acp.ClientCapabilities = {}): Promise<acp.InitializeResponse> {
    return this.agent.request("initialize", { protocolVersion: acp.PROTOCOL_VERSION, clientCapabilities });
  }

  async start(capabilities?: acp.ClientCapabilities, mcpServers: acp.McpServer[] = []): Promise<string> {
    await this.initialize(capabilities);
    return (await this.agent.request("session/new", { cwd: this.box.project, mcpServers })).sessionId;
  }

  async say(sessionId: string, text: string): Promise<acp.StopReason> {
    return (await this.agent.request("session/prompt", { sessionId, prompt: [{ type: "text", text }] })).stopReason;
  }

  text(kind: "agent_message_chunk" | "agent_thought_chunk" | "user_message_chunk" = "agent_message_chunk"): string {
    return this.updates
      .map((update) => (update.sessionUpdate === kind && update.content.type === "text" ? update.content.text : ""))
      .join("");
  }
}
