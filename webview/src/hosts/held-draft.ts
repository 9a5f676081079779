import type { Prompt } from "@wavedeck/protocol";
import { digest } from "../navigation/project.ts";
import type { Host } from "../rpc/host.ts";
import { localHost } from "../rpc/hosts.ts";

/** What was typed for another machine. The local agent holds it until that machine has stored it. */
export class HeldDraft {
  private readonly key: string;
  private holding = false;

  constructor(host: Host, key: string) {
    this.key = `held-${digest(host.id)}-${key}`;
  }

  async read(): Promise<Prompt | null> {
    await new Promise<void>((resolve) => localHost.whenConnected(resolve));
    const prompt = await localHost.request("draft/get", { key: this.key }).catch(() => null);
    this.holding ||= prompt !== null;
    return prompt;
  }

  hold(prompt: Prompt): void {
    this.holding = true;
    // With the local agent away too, the text is safe in this view alone.
    localHost.request("draft/set", { key: this.key, prompt }).catch(() => {});
  }

  release(): void {
    if (this.holding) this.hold({ text: "" });
    this.holding = false;
  }
}
