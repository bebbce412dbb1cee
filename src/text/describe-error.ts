const CREDENTIAL =
  /\bgh[opsur]_[\w.-]+|\beyJ[\w-]+\.[\w.-]+|-----BEGIN[\s\S]*|(?<=https?:\/\/\S{1,400})\?\S+/g;
const MAX_ERROR_LENGTH = 500;

/** An error's message, without tokens, keys or the query of a signed URL. */
export function describeError(error: unknown): string {
  const message = error instanceof Error ? `${error.name}: ${error.message}` : String(error);
  return message.slice(0, MAX_ERROR_LENGTH).replace(CREDENTIAL, "[hidden]");
}

/** The message of whatever was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
