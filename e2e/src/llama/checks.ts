import assert from "node:assert/strict";
import type { Api, Client, Item, ProviderDraft } from "@wavedeck/protocol";
import { Watcher } from "../watcher.ts";
import { MODEL } from "./install.ts";
import { type LlamaServer, WINDOW } from "./server.ts";

interface Scene {
  api: Api;
  client: Client;
  cwd: string;
  llama: LlamaServer;
}

export type Check = (scene: Scene) => Promise<string>;

/** About one token a word. */
const filler = (words: number): string => "the cat sat on the mat and then it slept ".repeat(words / 10);

const answerOf = ({ items }: Watcher): string => items.findLast((item) => item.type === "text")?.text ?? "";

const describe = (item: Item): string => (item.type === "notice" ? item.problem.code : item.type);

const providerOf = ({ api, llama }: Scene): ProviderDraft => ({
  id: "llama",
  name: "llama.cpp",
  api,
  baseURL: llama.url,
});

async function newSession(scene: Scene): Promise<Watcher> {
  const { client, cwd } = scene;
  // Saved without its window, so that the server has to report an overflow.
  await client.request("provider/save", { provider: providerOf(scene), models: [{ id: MODEL }], model: MODEL });
  return Watcher.create(client, { cwd });
}

/** Each returns what it saw. */
export const checks: Record<string, Check> = {
  async discovery(scene) {
    const { client } = scene;
    const provider = providerOf(scene);
    const models = await client.request("provider/discover", { provider });
    assert.deepEqual(models, [{ id: MODEL, contextWindow: WINDOW }]);
    await client.request("provider/test", { provider, model: MODEL });
    return `a window of ${WINDOW} tokens`;
  },

  async "streaming and usage"(scene) {
    const session = await newSession(scene);
    const lengths = new Set<number>();
    void session.until(() => void lengths.add(answerOf(session).length));
    await session.turn("What is the capital of France?");
    assert.match(answerOf(session), /Paris/);
    assert.ok(lengths.size > 2, "The answer came all at once.");
    await session.turn("What is the capital of Italy?");
    const { usage } = session.state;
    assert.ok(usage.input > 0 && usage.output > 0 && !usage.estimated, "The server's usage was not read.");
    assert.ok(usage.cacheRead > 0, "The second request did not begin with the first.");
    return `${lengths.size - 1} updates, ${usage.input} tokens in (${usage.cacheRead} cached), ${usage.output} out`;
  },

  async stop(scene) {
    const session = await newSession(scene);
    await session.send("Write a long story about a lighthouse keeper.");
    await session.until(() => answerOf(session).length > 20);
    await scene.client.request("session/stop", { sessionId: session.sessionId });
    await session.idle();
    const kept = answerOf(session).length;
    assert.ok(kept > 20 && session.items.map(describe).includes("stopped"), "The turn did not end as stopped.");
    await scene.llama.idle();
    await session.turn("What is the capital of France?");
    assert.equal(session.items.filter((item) => item.type === "text").length, 2);
    return `${kept} characters kept, and the conversation went on`;
  },

  async "a message beyond the window"(scene) {
    const session = await newSession(scene);
    const before = scene.llama.taken();
    await session.turn(filler(5000));
    const ending = session.items.map(describe).at(-1) ?? "";
    assert.match(ending, /contextOverflow|compactionFailed/);
    const requests = scene.llama.taken() - before;
    assert.ok(requests <= 4, `It took ${requests} requests.`);
    return `${ending} after ${requests} request(s)`;
  },

  async "a conversation beyond the window"(scene) {
    const session = await newSession(scene);
    const outcome = (): string | undefined =>
      session.items.map(describe).find((row) => /compaction|Overflow/.test(row));
    for (let turn = 0; turn < 6 && !outcome(); turn++) await session.turn(`${filler(900)}\nWhich animal slept?`);
    assert.ok(outcome(), "The window never filled.");
    return session.items.map(describe).join(" ");
  },
};
