// The fields that stored formats share. They use `zod/mini`, since every command that writes has to load them.
import * as z from 'zod/mini';

export const text = z.string();
export const texts = z.array(text);
export const optionalText = z.optional(text);
export const wholeNumber = z.int();
export const time = text.check(z.refine((value) => !Number.isNaN(Date.parse(value))));
export const anyMap = z.record(text, z.unknown());

/** Checks without copying, so that fields from a later release survive a rewrite. */
export function matches<S extends z.ZodMiniType>(schema: S, data: unknown): data is z.infer<S> {
  return schema.safeParse(data).success;
}
