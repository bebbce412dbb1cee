import pLimit from "p-limit";

/** A Worker keeps six connections open at most, and GitHub punishes bursts. */
const CALLS_AT_ONCE = 6;

export function readEach<Key, Value>(keys: Key[], read: (key: Key) => Promise<Value>): Promise<Value[]> {
  const limit = pLimit(CALLS_AT_ONCE);
  return Promise.all(keys.map((key) => limit(read, key)));
}
