// The floor under a turn: it keeps the conversation in a flushed file, streams replies and reads the files that they
// ask for, with no checks, views or settings. Each line of its input is `{ sessions, text }`, and is answered when done.
import { once } from "node:events";
import { appendFileSync, fdatasync, openSync, readFileSync } from "node:fs";
import { type IncomingMessage, request } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

interface Call {
  id: string;
  type: "function";
  function: { name: string; arguments: string };
}

const { HOME = "", WAVE_BASE_URL, WAVE_MODEL } = process.env;

async function ask(messages: object[]): Promise<{ content: string; tool_calls?: [Call] }> {
  const body = JSON.stringify({ model: WAVE_MODEL, stream: true, messages });
  const sent = request(`${WAVE_BASE_URL}/chat/completions`, { method: "POST" }).end(body);
  const [response] = (await once(sent, "response")) as [IncomingMessage];
  let content = "";
  let call: Call | undefined;
  const lines = createInterface(response).on("line", (line) => {
    const delta = line.startsWith("data: {") ? JSON.parse(line.slice(6)).choices[0]?.delta : undefined;
    content += delta?.content ?? "";
    if (call) call.function.arguments += delta?.tool_calls?.[0].function.arguments ?? "";
    else call = delta?.tool_calls?.[0];
  });
  await once(lines, "close");
  return { content, tool_calls: call && [call] };
}

async function turn(session: number, content: string): Promise<void> {
  const file = openSync(join(HOME, `bare-${session}.jsonl`), "a");
  const messages: object[] = [];
  const keep = (message: object): Promise<void> => {
    messages.push(message);
    appendFileSync(file, `${JSON.stringify(message)}\n`);
    return promisify(fdatasync)(file);
  };
  let kept = keep({ role: "user", content });
  for (;;) {
    const [reply] = await Promise.all([ask(messages), kept]);
    await keep({ role: "assistant", ...reply });
    const [call] = reply.tool_calls ?? [];
    if (!call) return;
    const text = readFileSync(JSON.parse(call.function.arguments).file_path, "utf8");
    kept = keep({ role: "tool", tool_call_id: call.id, content: text });
  }
}

for await (const line of createInterface(process.stdin)) {
  const { sessions, text } = JSON.parse(line);
  await Promise.all(Array.from({ length: sessions }, (_, session) => turn(session, text)));
  console.log("done");
}
