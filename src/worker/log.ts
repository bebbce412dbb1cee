/** Only plain values, so that no request, header or settings object can be logged by accident. */
export type LogFields = Record<string, string | number | boolean | null | undefined>;

export type Log = (event: string, fields: LogFields) => void;

export const consoleLog: Log = (event, fields) => {
  const line = JSON.stringify({ event, ...fields });
  if (fields.error) console.error(line);
  else console.log(line);
};

const CREDENTIAL =
  /\bgh[opsur]_[\w.-]+|\beyJ[\w-]+\.[\w.-]+|-----BEGIN[\s\S]*|(?<=https?:\/\/\S{1,400})\?\S+/g;
const MAX_ERROR_LENGTH = 500;

/** An error's message, without tokens, keys or the query of a signed URL. */
export function describeError(error: unknown): string {
  const message = error instanceof Error ? `${error.name}: ${error.message}` : String(error);
  return message.slice(0, MAX_ERROR_LENGTH).replace(CREDENTIAL, "[hidden]");
}
