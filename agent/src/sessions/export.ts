import { setImmediate as breathe } from "node:timers/promises";
import { type Item, type ItemOf, limits, ProblemError, type Result } from "@wavedeck/protocol";
import { writePrivate } from "../system/files.ts";
import { deckPath } from "../system/paths.ts";
import type { Transcript } from "../transcripts/transcript.ts";
import { pagesBackward } from "../transcripts/window.ts";

/** `toFile` is for an IDE, whose embedded browser cannot download. */
export async function exportSession(transcript: Transcript, toFile: boolean): Promise<Result<"session/export">> {
  const { id, path, size, cwd, state } = transcript;
  const sections: string[] = [];
  let length = 0;
  for (const page of pagesBackward(path, size, true)) {
    sections.push(page.map(markdownOf).filter(Boolean).join("\n\n"));
    length += sections.at(-1)?.length ?? 0;
    if (length > limits.message / 2)
      throw new ProblemError("tooLarge", `This session is too long to export. It is stored as ${path}.`);
    await breathe();
  }
  const markdown = `${[`# ${state.title}`, inline(cwd), ...sections.reverse().filter(Boolean)].join("\n\n")}\n`;
  const name = `${[...state.title.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "")].slice(0, 60).join("") || "session"}.md`;
  if (!toFile) return { name, markdown };
  writePrivate(deckPath("outputs", id, name), markdown);
  return { name, path: deckPath("outputs", id, name) };
}

function markdownOf(item: Item): string {
  switch (item.type) {
    case "user": {
      const { text, files = [], attachments = [] } = item.prompt;
      const chips = [...files, ...attachments.map(({ name }) => name)].map(inline).join(" ");
      return `## You\n\n${[text, chips].filter(Boolean).join("\n\n").replace(/^/gm, "> ")}`;
    }
    case "text":
      return item.text;
    case "tool":
      return toolMarkdown(item);
    case "shell":
      return fenced(`$ ${item.command}\n${item.text}`, "console");
    case "notice":
      return `*${item.problem.message}*`;
    case "compaction":
      return "*The conversation was compacted.*";
    case "clear":
      return "---";
    case "hook":
      return `*${item.event} hook* ${inline(item.command)}\n\n${fenced(item.text, "text")}`;
    case "memory":
    case "reasoning":
      return "";
  }
}

function toolMarkdown({ name, input, status, text, detail }: ItemOf<"tool">): string {
  const subject = input.file_path ?? input.pattern ?? input.skill ?? input.subagent_type;
  const heading = [`**${name}**`, typeof subject === "string" && inline(subject), status !== "done" && `(${status})`];
  const diff = detail?.diff?.hunks.map(({ lines }) => lines.join("\n")).join("\n@@\n");
  const body = [
    diff && fenced(diff, "diff"),
    typeof input.command === "string" && fenced(`$ ${input.command}\n${text}`, "console"),
    name === "Agent" && text,
    typeof input.plan === "string" && input.plan,
    detail?.todos?.map((todo) => `- [${todo.status === "completed" ? "x" : " "}] ${todo.content}`).join("\n"),
    detail?.answers?.map(({ question, answer }) => `- ${question} **${answer}**`).join("\n"),
  ];
  return [heading.filter(Boolean).join(" "), ...body].filter(Boolean).join("\n\n");
}

/** More backticks than the text has in a row, so that nothing in it can end the code. */
const ticks = (text: string, least: number): string =>
  "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));

const fenced = (text: string, language: string): string =>
  `${ticks(text, 3)}${language}\n${text.trimEnd()}\n${ticks(text, 3)}`;

function inline(text: string): string {
  const space = text.includes("`") ? " " : "";
  return `${ticks(text, 1)}${space}${text}${space}${ticks(text, 1)}`;
}
