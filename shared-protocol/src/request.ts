import * as z from "zod/mini";

export const request = <Shape extends z.core.$ZodLooseShape, Result extends z.ZodMiniType>(
  params: Shape,
  result: Result,
): { params: z.ZodMiniObject<z.core.util.Writeable<Shape>, z.core.$strip>; result: Result } => ({
  params: z.object(params),
  result,
});

export const done = z.void();
