import type { FastifyReply } from 'fastify';
import { z } from 'zod';

export const hashSchema = z.string().regex(/^[0-9a-f]{32}$/, 'is not the hash of any footage');
/** The id of a session or study. Never a path, which a reference may be elsewhere. */
export const referenceSchema = z.string().regex(/^[\w-]{1,80}$/, 'is not the id of a session or study');
export const countSchema = z.coerce.number().int().min(0);

/** A request that cannot be met as it stands. Its message is shown to the operator. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly statusCode = 400,
  ) {
    super(message);
  }
}

export function checked<Value>(schema: z.ZodType<Value>, given: unknown): Value {
  const { data, error } = schema.safeParse(given);
  if (!error) return data;
  const { path, message } = error.issues[0]!;
  throw new Refusal(`${path.join(' ') || 'The request'}: ${message}`);
}

/** Fires when the page stops waiting. */
export function whileWanted(reply: FastifyReply): AbortSignal {
  const wanted = new AbortController();
  reply.raw.once('close', () => wanted.abort());
  return wanted.signal;
}

export async function sendJson(reply: FastifyReply, json: Promise<string>): Promise<FastifyReply> {
  const body = await json;
  return reply.type('application/json').send(body);
}
