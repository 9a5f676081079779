import { type ProblemCode, ProblemError } from "@wavedeck/protocol";
import type * as z from "zod/mini";
import english from "zod/v4/locales/en.js";

const { localeError } = english();

/** Parses outside input, or throws a problem that names each wrong field. */
export function validate<T>(schema: z.ZodMiniType<T>, value: unknown, what: string, code: ProblemCode = "invalid"): T {
  const result = schema.safeParse(value, { error: localeError });
  if (result.success) return result.data;
  const { issues } = result.error;
  const causes = issues
    .slice(0, 5)
    .map(({ path, message }) => (path.length ? `${path.join(".")}: ${message}` : message));
  const tooLong = issues.some((issue) => issue.code === "too_big" && issue.origin !== "number");
  throw new ProblemError(tooLong ? "tooLarge" : code, `${what}: ${causes.join("; ")}`);
}
