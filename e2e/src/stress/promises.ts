import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { type Client, type ProblemCode, toProblem } from "@wavedeck/protocol";
import { allRows, type Dice } from "./trial.ts";

/** A write that got no answer may or may not have happened. */
class Value {
  private possible: unknown[] | undefined;

  async set(value: string, write: () => Promise<unknown>): Promise<void> {
    this.possible?.push(value);
    await write();
    this.possible = [value];
  }

  check(what: string, found: unknown): void {
    if (this.possible) assert.ok(this.possible.includes(found), `${what} is ${found}, and not ${this.possible}`);
  }
}

/** Writes as a user does, and remembers what the agent acknowledged. */
export class Promises {
  acknowledged = 0;
  readonly messages = new Map<string, string[]>();
  private readonly values = new Map<string, Value>();

  /** `name` keeps this user's settings and drafts apart from another's. */
  constructor(
    private readonly name: string,
    private readonly dice: Dice,
    /** Refusals that promise nothing. */
    private readonly expected: ProblemCode[],
  ) {}

  async send(client: Client, sessionId: string): Promise<void> {
    const id = randomUUID();
    const prompt = { text: `Message ${id} ${"字".repeat(this.dice.below(300))}` };
    await this.attempt(async () => {
      await client.request("session/send", { sessionId, id, prompt, steer: this.dice.below(3) === 0 });
      this.messages.getOrInsert(sessionId, []).push(id);
    });
  }

  async rename(client: Client, sessionId: string): Promise<void> {
    if (!this.messages.has(sessionId)) return;
    await this.write(sessionId, (title) => client.request("session/rename", { sessionId, title }));
  }

  async configure(client: Client): Promise<void> {
    const key = `env.${this.name}`;
    await this.write("setting", (value) =>
      client.request("settings/save", { layer: "user", changes: [{ key, action: "set", value }] }),
    );
    await this.write("draft", (text) => client.request("draft/set", { key: this.name, prompt: { text } }));
  }

  async check(client: Client, settings: () => { env?: Record<string, string> }, only?: string[]): Promise<void> {
    this.values.get("setting")?.check("The setting", settings().env?.[this.name]);
    this.values.get("draft")?.check("The draft", (await client.request("draft/get", { key: this.name }))?.text);
    for (const [sessionId, sent] of this.messages) {
      if (only && !only.includes(sessionId)) continue;
      const { state } = await client.request("session/attach", { sessionId });
      const rows = await allRows(client, sessionId);
      const places = Map.groupBy([...rows, ...state.queue], ({ id }) => id);
      for (const id of sent) assert.equal(places.get(id)?.length, 1, `The message ${id} must be there once.`);
      assert.ok(!rows.some((row) => row.type === "notice" && row.problem.code === "damaged"), "A line is damaged.");
      this.values.get(sessionId)?.check("The title", state.title);
    }
  }

  private write(what: string, request: (value: string) => Promise<unknown>): Promise<void> {
    const value = `Value ${this.dice.below(1e9)}`;
    return this.attempt(() => this.values.getOrInsert(what, new Value()).set(value, () => request(value)));
  }

  private async attempt(write: () => Promise<void>): Promise<void> {
    try {
      await write();
      this.acknowledged++;
    } catch (error) {
      if (!this.expected.includes(toProblem(error).code)) throw error;
    }
  }
}
