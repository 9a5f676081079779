import * as z from "zod/mini";
import { HistoryRef } from "./history.ts";
import { Id } from "./items.ts";
import { done, request } from "./request.ts";

const terminalId = Id;
const cells = z.int().check(z.gte(1), z.lte(2000));

/** A terminal belongs to the connection that opened it, and ends with it. */
export const terminalRequests = {
  /** Runs the CLI that resumes a conversation, in its folder. Or else the user's shell, in `cwd` or at home. */
  "terminal/open": request({ resume: z.optional(HistoryRef), cwd: z.optional(z.string()) }, z.object({ terminalId })),
  /** Waits for output. A program that prints faster than it is read is held back. The last answer has `exitCode`. */
  "terminal/read": request({ terminalId }, z.object({ data: z.string(), exitCode: z.optional(z.number()) })),
  "terminal/write": request({ terminalId, data: z.string() }, done),
  "terminal/resize": request({ terminalId, columns: cells, rows: cells }, done),
  "terminal/close": request({ terminalId }, done),
};
