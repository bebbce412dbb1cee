/** Only plain values, so that no request, header or settings object can be logged by accident. */
export type LogFields = Record<string, string | number | boolean | null | undefined>;

export type Log = (event: string, fields: LogFields) => void;

export const consoleLog: Log = (event, fields) => {
  const line = JSON.stringify({ event, ...fields });
  if (fields.error) console.error(line);
  else console.log(line);
};
