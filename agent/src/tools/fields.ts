import * as z from "zod/mini";

export const text = (description: string): z.ZodMiniString<string> => z.string().check(z.describe(description));

export const flag = (description: string): z.ZodMiniOptional<z.ZodMiniBoolean<boolean>> =>
  z.optional(z.boolean().check(z.describe(description)));

export const count = (description: string): z.ZodMiniOptional<z.ZodMiniNumberFormat> =>
  z.optional(z.int().check(z.gte(0), z.describe(description)));

export const filePath = text("Absolute, or relative to the working folder");
