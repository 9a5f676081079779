import type * as acp from "@agentclientprotocol/sdk";
import type { Answer, Ask, Question } from "@wavedeck/protocol";
import type { SessionClient } from "./client.ts";
import { diffContent, plainContent, textContent } from "./tool-calls.ts";

type Choice = [id: string, name: string, kind: acp.PermissionOptionKind, answer: Answer];

const REFUSE: Answer = { type: "refuse" };
const NO_ANSWER: Answer = { type: "refuse", reason: "The user chose no answer. Ask in your reply if you need one." };

/** Puts approvals, plans and the model's questions to the editor's user. */
export class Questions {
  private readonly open = new Map<string, AbortController>();

  constructor(private readonly client: SessionClient) {}

  async ask(ask: Ask, known?: acp.ToolCall): Promise<Answer> {
    const withdrawal = new AbortController();
    this.open.set(ask.id, withdrawal);
    try {
      return await this.put(ask, { ...known, toolCallId: ask.id }, withdrawal.signal);
    } finally {
      this.open.delete(ask.id);
    }
  }

  /** Stop, or a change of mode, has left nothing to ask. */
  withdraw(id: string): void {
    this.open.get(id)?.abort();
  }

  private async put(ask: Ask, call: acp.ToolCallUpdate, signal: AbortSignal): Promise<Answer> {
    if (ask.type === "question") {
      if (this.client.capabilities.elicitation?.form) return this.fillForm(ask.id, ask.questions, signal);
      return this.pickEach(call, ask.questions, signal);
    }
    if (ask.type === "plan") {
      return this.choose({ ...call, content: [textContent(ask.plan)] }, signal, [
        ["acceptEdits", "Approve, and accept edits", "allow_always", { type: "approvePlan", mode: "acceptEdits" }],
        ["default", "Approve, and ask before edits", "allow_once", { type: "approvePlan", mode: "default" }],
        ["reject", "Keep planning", "reject_once", REFUSE],
      ]);
    }
    const { tool, subagent, diff, command, path, preview, rules } = ask;
    // A title is cut short, and the user must see all that would run, and where a link leads.
    const subject = command ?? path ?? preview;
    const content = diff ? [diffContent(diff, "proposed")] : subject ? [plainContent(subject)] : undefined;
    const always: Choice = ["always", `Always allow ${rules.join(", ")}`, "allow_always", { type: "always" }];
    const title = `${subagent ? `${subagent}: ` : ""}${call.title ?? tool}`;
    return this.choose({ ...call, title, content }, signal, [
      ["allow", "Allow", "allow_once", { type: "once" }],
      ...(rules.length > 0 ? [always] : []),
      ["reject", "Refuse", "reject_once", REFUSE],
    ]);
  }

  private async choose(toolCall: acp.ToolCallUpdate, signal: AbortSignal, choices: Choice[]): Promise<Answer> {
    const { peer, sessionId } = this.client;
    const options = choices.map(([optionId, name, kind]) => ({ optionId, name, kind }));
    const request: acp.RequestPermissionRequest = { sessionId, toolCall, options };
    const { outcome } = await peer.request("session/request_permission", request, { cancellationSignal: signal });
    return choices.find(([id]) => outcome.outcome === "selected" && outcome.optionId === id)?.[3] ?? REFUSE;
  }

  /** An editor with no forms can still offer the options as buttons. */
  private async pickEach(call: acp.ToolCallUpdate, questions: Question[], signal: AbortSignal): Promise<Answer> {
    const answers: string[] = [];
    for (const { question, options } of questions) {
      const picked = await this.choose({ ...call, title: question }, signal, [
        ...options.map(
          ({ label }, at): Choice => [`${at}`, label, "allow_once", { type: "answers", answers: [label] }],
        ),
        ["reject", "None of these", "reject_once", REFUSE],
      ]);
      if (picked.type !== "answers") return NO_ANSWER;
      answers.push(...picked.answers);
    }
    return { type: "answers", answers };
  }

  private async fillForm(toolCallId: string, questions: Question[], signal: AbortSignal): Promise<Answer> {
    const { peer, sessionId } = this.client;
    const properties = Object.fromEntries(
      questions.flatMap(({ question: title, options, multiSelect }, at): [string, acp.ElicitationPropertySchema][] => {
        const labels = { type: "string", enum: options.map(({ label }) => label) } as const;
        return [
          [`choice${at}`, multiSelect ? { type: "array", title, items: labels } : { ...labels, title }],
          [`other${at}`, { type: "string", title: "Or in your own words" }],
        ];
      }),
    );
    const message = questions.map(({ question }) => question).join("\n");
    const reply = await peer.request(
      "elicitation/create",
      { mode: "form", sessionId, toolCallId, message, requestedSchema: { type: "object", properties } },
      { cancellationSignal: signal },
    );
    if (reply.action !== "accept") return NO_ANSWER;
    const content = (reply as acp.ElicitationAcceptAction).content ?? {};
    const answerAt = (at: number): string =>
      [content[`choice${at}`], content[`other${at}`]].flat().filter(Boolean).join(", ");
    return { type: "answers", answers: questions.map((_, at) => answerAt(at)) };
  }
}
