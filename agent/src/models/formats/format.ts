import type { Fields } from "../../system/json.ts";
import type { Draft } from "../draft.ts";
import type { Quirks } from "../quirks.ts";
import type { ModelRequest } from "../types.ts";

/** A request whose history is already fit for the model. */
export interface Prepared extends ModelRequest {
  model: string;
  outputCap: number;
  promptCaching: boolean;
  quirks: Quirks;
}

/** Takes an event, or a whole reply that was not streamed. Returns false for what is not of this format. */
export type Reader = (payload: Fields) => boolean;

export interface Format {
  encode(request: Prepared): object;
  createReader(draft: Draft): Reader;
}
