export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;

/** The wait after that many failures in a row: 2 s, 4 s, 8 s and so on, up to half an hour. */
export function backoff(failures: number): number {
  return Math.min(2 ** failures * SECOND, 30 * MINUTE);
}

export function earliest(...times: (number | null)[]): number | null {
  const known = times.filter((time) => time !== null);
  return known.length > 0 ? known.reduce((one, other) => Math.min(one, other)) : null;
}
