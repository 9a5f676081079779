import { type Answer, Question, Todo } from "@wavedeck/protocol";
import * as z from "zod/mini";
import { text } from "./fields.ts";
import type { Tool, ToolResult } from "./tool.ts";

function refusal(summary: string, answer: Answer): ToolResult {
  const reason = answer.type === "refuse" && answer.reason ? `\nReason: ${answer.reason}` : "";
  return { text: summary + reason, outcome: "refused" };
}

export const todoWrite: Tool<{ todos: Todo[] }> = {
  name: "TodoWrite",
  description:
    "Replaces the to-do list that the user sees. Worth keeping for work of several steps: send the whole list " +
    "whenever a step starts or ends, with one item in_progress.",
  schema: z.object({ todos: z.array(Todo) }),
  access: () => ({ kind: "none" }),
  prepare: ({ todos }) => ({
    run: async () => {
      const completed = todos.filter(({ status }) => status === "completed").length;
      return { text: `The list is saved: ${completed} of ${todos.length} completed.`, detail: { todos } };
    },
  }),
};

export const askUserQuestion: Tool<{ questions: Question[] }> = {
  name: "AskUserQuestion",
  description:
    "Puts a few questions to the user and waits. For decisions that are theirs and that the code cannot settle. " +
    "Give each a header of a word or two and 2 to 4 options, your favourite first; they can also type an answer.",
  schema: z.object({ questions: z.array(Question).check(z.minLength(1)) }),
  access: () => ({ kind: "none" }),
  prepare: ({ questions }, context) => ({
    run: async () => {
      const reply = await context.ask({ type: "question", questions });
      if (reply.type !== "answers") return refusal("The questions were not answered.", reply);
      const answers = questions.map(({ question }, index) => ({ question, answer: reply.answers[index] ?? "" }));
      const pairs = answers.map(({ question, answer }) => `Q: ${question}\nA: ${answer || "(no answer)"}`);
      return { text: pairs.join("\n\n"), detail: { answers } };
    },
  }),
};

export const exitPlanMode: Tool<{ plan: string }> = {
  name: "ExitPlanMode",
  description: "In plan mode only: shows your finished plan to the user. Their approval ends plan mode.",
  schema: z.object({ plan: text("The whole plan, in Markdown") }),
  access: () => ({ kind: "none" }),
  prepare: ({ plan }, context) => ({
    run: async () => {
      if (context.mode() !== "plan") {
        return { text: "This session is not in plan mode, so no plan needs approval.", outcome: "failed" };
      }
      const reply = await context.ask({ type: "plan", plan });
      if (reply.type !== "approvePlan") return refusal("The plan was not approved, and plan mode stays on.", reply);
      await context.setMode(reply.mode);
      return { text: "The user approved the plan, and plan mode is over. Carry it out." };
    },
  }),
};
