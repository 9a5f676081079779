import { apis, Usage } from "@wavedeck/protocol";
import * as z from "zod/mini";

/** Whatever the provider wants back with a block: signatures, encrypted reasoning, fields that we do not know. */
const opaque = z.optional(z.record(z.string(), z.unknown()));

export const Block = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text: z.string(), opaque }),
  z.object({ type: z.literal("reasoning"), text: z.string(), opaque }),
  /** `arguments` is the model's own text, valid JSON or not. */
  z.object({ type: z.literal("toolCall"), id: z.string(), name: z.string(), arguments: z.string(), opaque }),
]);
export type Block = z.infer<typeof Block>;
export type ToolCall = Extract<Block, { type: "toolCall" }>;

/** Who wrote a reply. Opaque fields go back to this model only. */
export const Origin = z.object({ provider: z.string(), api: z.enum(apis), model: z.string() });
export type Origin = z.infer<typeof Origin>;

export const Reply = z.object({
  origin: Origin,
  blocks: z.array(Block),
  usage: Usage,
  /** `length`: the output limit cut it short. `broken`: Stop or a failure did, and only its text is kept. */
  stop: z.enum(["end", "length", "refusal", "broken"]),
});
export type Reply = z.infer<typeof Reply>;

export function textOf(blocks: Block[]): string {
  return blocks
    .flatMap((block) => (block.type === "text" ? [block.text] : []))
    .join("\n\n")
    .trim();
}
