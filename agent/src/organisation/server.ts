import { ProblemError } from "@wavedeck/protocol";
import type * as z from "zod/mini";
import { exchange } from "../models/http/exchange.ts";
import { parseJson } from "../models/json.ts";
import { serverRoute } from "../settings/account.ts";
import type { Endpoint } from "../settings/types.ts";
import { validate } from "../system/validate.ts";

const PATIENCE_MS = 10_000;
const MOST_CHARACTERS = 512 * 1024;

/** One JSON exchange with the organisation's server. Throws a `Rejection` for any status but success. */
export async function askServer<T>(
  endpoint: Endpoint,
  route: string,
  answer: z.ZodMiniType<T>,
  { body, signal = new AbortController().signal }: { body?: object; signal?: AbortSignal },
): Promise<T> {
  const url = new URL(serverRoute(endpoint.baseURL, route));
  let text = "";
  const onText = (piece: string): boolean => {
    text += piece;
    if (text.length > MOST_CHARACTERS) throw new ProblemError("tooLarge", `${url.host} sent too long an answer.`);
    return false;
  };
  await exchange({ endpoint, url, body: body && JSON.stringify(body), signal, patience: PATIENCE_MS, onText });
  return validate(answer, parseJson(text), `${url.host} does not answer as an organisation's server`, "wrongEndpoint");
}
