import type { Target } from "../settings/types.ts";
import type { Reply } from "../transcripts/reply.ts";
import { Inquiry } from "./inquiry.ts";
import { withRetries } from "./retry.ts";
import type { ModelRequest, StreamOptions } from "./types.ts";

/** Gets one whole reply. Throws a `ProblemError` that says what to change, or the signal's reason. */
export async function streamReply(target: Target, request: ModelRequest, options: StreamOptions): Promise<Reply> {
  const inquiry = new Inquiry(target, request, options);
  return withRetries(() => inquiry.run(), options);
}
