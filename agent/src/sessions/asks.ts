import { type Answer, type Ask, ProblemError } from "@wavedeck/protocol";
import type { Overtaken } from "../engine/engine.ts";
import { unlessAborted } from "../system/waiting.ts";

interface Waiting {
  ask: Ask;
  overtaken?: Overtaken;
  /** What the user has written so far. */
  draft?: string;
  settle(answer: Answer): void;
}

/** The questions that wait for the user. They never expire; only an answer or Stop ends one. */
export class Asks {
  private readonly waiting = new Map<string, Waiting>();

  constructor(private readonly onChange: () => void) {}

  get open(): Ask[] {
    return [...this.waiting.values()].map(({ ask }) => ask);
  }

  async ask(
    ask: Ask,
    signal: AbortSignal,
    overtaken?: Overtaken,
    answerer?: (ask: Ask) => Answer | Promise<Answer>,
  ): Promise<Answer> {
    signal.throwIfAborted();
    const answered = new Promise<Answer>((settle, reject) => {
      this.waiting.set(ask.id, { ask, overtaken, settle });
      if (answerer)
        Promise.resolve(answerer(ask))
          .then((answer) => this.answer(ask.id, answer))
          .catch(reject);
      else this.onChange();
    });
    try {
      return await unlessAborted(signal, answered);
    } finally {
      this.waiting.delete(ask.id);
      this.onChange();
    }
  }

  async reconsider(): Promise<void> {
    for (const { overtaken, settle } of [...this.waiting.values()]) {
      const answer = await overtaken?.().catch(() => undefined);
      if (answer) settle(answer);
    }
  }

  draftOf(id: string): string | null {
    return this.waiting.get(id)?.draft ?? null;
  }

  keepDraft(id: string, draft: string): void {
    const waiting = this.waiting.get(id);
    if (waiting) waiting.draft = draft;
  }

  answer(id: string, answer: Answer): void {
    const waiting = this.waiting.get(id);
    if (!waiting) throw new ProblemError("notFound", "This question is no longer open.");
    if (!fits(answer, waiting.ask))
      throw new ProblemError("invalid", `This answer does not fit the open ${waiting.ask.type}.`);
    waiting.settle(answer);
  }
}

function fits(answer: Answer, ask: Ask): boolean {
  switch (answer?.type) {
    case "refuse":
      return true;
    case "once":
      return ask.type === "approval";
    case "always":
      return ask.type === "approval" && ask.rules.length > 0;
    case "answers":
      return ask.type === "question" && answer.answers.length === ask.questions.length;
    case "approvePlan":
      return ask.type === "plan";
    default:
      return false;
  }
}
