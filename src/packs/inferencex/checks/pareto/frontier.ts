export interface Measurement {
  latency: number;
  throughput: number;
}

/** How many measurements no faster one beats. As on the dashboard, a plateau counts and a repeat does not. */
export function frontierSize(measurements: Measurement[]): number {
  const ordered = measurements.toSorted(
    (one, other) => one.latency - other.latency || other.throughput - one.throughput,
  );
  let last: Measurement | undefined;
  let size = 0;
  for (const each of ordered) {
    if (last && (each.throughput < last.throughput || each.latency === last.latency)) continue;
    last = each;
    size += 1;
  }
  return size;
}
