import assert from "node:assert/strict";
import { hash } from "node:crypto";
import type { Client, Item } from "@wavedeck/protocol";
import { Sandbox } from "../harness.ts";
import { pairingFault } from "../scripted-model/history.ts";
import { type ScriptedModel, startScriptedModel } from "../scripted-model.ts";

/** The same seed makes the same choices. When the system schedules what is still up to it. */
export class Dice {
  private throws = 0;

  constructor(private readonly seed: string) {}

  below(limit: number): number {
    return hash("sha256", `${this.seed} ${this.throws++}`, "buffer").readUInt32LE() % limit;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)] as T;
  }
}

export interface Trial {
  box: Sandbox;
  model: ScriptedModel;
  dice: Dice;
  /** False for the short form that the tests run. */
  full: boolean;
}

/** Throws at the first broken promise, and otherwise says what it did. */
export type Scenario = (trial: Trial) => Promise<string>;

export async function runScenario(scenario: Scenario, seed: string, full: boolean): Promise<string> {
  const [model, box] = [await startScriptedModel(), new Sandbox()];
  box.connect(model);
  try {
    const outcome = await scenario({ box, model, dice: new Dice(seed), full });
    checkRequests(model);
    return outcome;
  } finally {
    await box.dispose();
    await model.close();
  }
}

/** Also forgets them, which keeps a long run small. */
export function checkRequests(model: ScriptedModel): void {
  for (const { messages } of model.requests.splice(0)) assert.equal(pairingFault(messages), undefined);
}

export async function allRows(client: Client, sessionId: string): Promise<Item[]> {
  const rows: Item[] = [];
  for (let cursor: string | undefined; ;) {
    const { data, nextCursor } = await client.request("session/items", { sessionId, cursor, limit: 500 });
    rows.unshift(...data);
    if (!nextCursor) return rows;
    cursor = nextCursor;
  }
}

export const lastWords = (rows: Item[]): string | undefined => {
  const last = rows.at(-1);
  return last?.type === "notice" ? `notice: ${last.problem.code}` : last?.type === "text" ? last.text : last?.type;
};
