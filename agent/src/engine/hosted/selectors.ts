import type { AgentChoice } from "@wavedeck/protocol";
import * as z from "zod/mini";

/** A session's mode or model. Without `configId` it is changed by the method that was made for it. */
export interface Selector {
  configId?: string;
  current: string;
  choices: AgentChoice[];
}

const text = z.string();
/** The SDK checks what an agent sends, but not what it answers. A part that we cannot read is not on offer. */
const lenient = <T>(schema: z.ZodMiniType<T>): z.ZodMiniType<T | undefined> => z.catch(z.optional(schema), undefined);
const named = { name: text, description: lenient(text) };
const Value = z.object({ value: text, ...named });

const Select = z.object({
  id: text,
  category: lenient(text),
  currentValue: text,
  options: z.array(z.union([Value, z.object({ options: z.array(Value) })])),
});

const Answer = z.object({
  configOptions: lenient(z.array(lenient(Select))),
  modes: lenient(z.object({ currentModeId: text, availableModes: z.array(z.object({ id: text, ...named })) })),
  /** From a draft of the protocol, and all that Gemini CLI has. */
  models: lenient(z.object({ currentModelId: text, availableModels: z.array(z.object({ modelId: text, ...named })) })),
});

export function selectorsIn(answer: object): { mode?: Selector; model?: Selector } {
  const { configOptions, modes, models } = Answer.parse(answer);
  const configured = (category: string): Selector | undefined => {
    const option = configOptions?.find((each) => (each?.category ?? each?.id) === category);
    const values = option?.options.flatMap((each) => ("value" in each ? each : each.options)) ?? [];
    const choices = values.map(({ value, ...rest }) => ({ id: value, ...rest }));
    return option && { configId: option.id, current: option.currentValue, choices };
  };
  const listed = models?.availableModels.map(({ modelId, ...rest }) => ({ id: modelId, ...rest })) ?? [];
  return {
    mode: configured("mode") ?? (modes && { current: modes.currentModeId, choices: modes.availableModes }),
    model: configured("model") ?? (models && { current: models.currentModelId, choices: listed }),
  };
}
