// One row of the table of requests: what a window may send, what the host must allow, and what is done.
import * as z from 'zod/mini';
import { cached } from '../../core/operations/index.ts';
import { type Context, refuse } from './context.ts';

/** `tools`: the host has not turned those off. `own-server`: no manifest or host has fixed the server. */
export type Need = 'tools' | 'own-server';

export interface RequestRow<Given, Reply> {
  schema: z.ZodMiniType;
  needs: readonly Need[];
  /** It is finished even when its window has gone. */
  writes?: boolean;
  /** Throws a `UsageError` for a problem that the window should show. The answer is sent as JSON. */
  handle(context: Context, given: Given): Promise<Reply>;
}

type FieldSchemas = Record<string, z.ZodMiniType>;
type GivenBy<F> = F extends FieldSchemas ? z.infer<z.ZodMiniObject<F, z.core.$strict>> : undefined;

/** `given` has the schema of each field that the window sends. Any other field is refused. */
export function request<Reply, F extends FieldSchemas | undefined = undefined>({
  given,
  ...rest
}: { given?: F } & Omit<RequestRow<GivenBy<F>, Reply>, 'schema'>): RequestRow<GivenBy<F>, Reply> {
  return { ...rest, schema: given ? z.strictObject(given) : z.undefined() };
}

export const NOT_OFFERED = 'This setup does not offer that.';
export const FOR_ONE_SERVER = 'This setup is for one particular server.';

export async function requireNeeds(context: Context, needs: readonly Need[]): Promise<void> {
  if (needs.includes('tools') && context.options.tools === false) refuse(NOT_OFFERED);
  if (needs.includes('own-server') && (await context.offer())) refuse(FOR_ONE_SERVER);
}

/** State that each mount has for itself. It is made on first use. */
export function perMount<T>(create: (context: Context) => T): (context: Context) => T {
  const states = new WeakMap<Context, T>();
  return (context) => cached(states, context, () => create(context));
}
