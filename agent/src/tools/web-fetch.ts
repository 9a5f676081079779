import * as z from "zod/mini";
import { text } from "./fields.ts";
import type { Tool } from "./tool.ts";
import { PageAddress } from "./web/address.ts";

const FetchInput = z.object({ url: PageAddress, prompt: text("What to find there") });

export const webFetch: Tool<z.infer<typeof FetchInput>> = {
  name: "WebFetch",
  description: "Has a fast model read a web page and answer your prompt from it.",
  schema: FetchInput,
  concurrent: true,
  access: ({ url }) => ({ kind: "fetch", url }),
  prepare: ({ url, prompt }, context) => ({
    preview: new URL(url).href,
    run: async () => (await import("./web/answer.ts")).answerFromPage(new URL(url), prompt, context),
  }),
};
