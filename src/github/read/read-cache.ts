import { LRUCache } from "lru-cache";

const MAX_CACHED_CHARACTERS = 12_000_000;
const ENTRY_OVERHEAD = 100;

/** Roughly the characters that a value holds. */
export function sizeOf(value: unknown): number {
  if (typeof value === "string") return value.length;
  if (typeof value !== "object" || value === null) return 8;
  return Object.values(value).reduce<number>((sum, each) => sum + sizeOf(each), 16);
}

/**
 * Answers that can never change, kept across evaluations. It holds values and no promises,
 * since a Worker request must not wait on another's.
 */
export class ReadCache {
  readonly #entries = new LRUCache<string, { value: unknown }>({
    maxSize: MAX_CACHED_CHARACTERS,
    sizeCalculation: ({ value }, key) => sizeOf(value) + key.length + ENTRY_OVERHEAD,
  });

  /** A part of the cache, for one kind of answer as one repository may see it. */
  section<Value>(...names: string[]): CacheSection<Value> {
    const prefix = `${names.join("\0")}\0`;
    const get = (key: string): Value | undefined =>
      this.#entries.get(prefix + key)?.value as Value | undefined;
    const set = (key: string, value: Value): Value => {
      this.#entries.set(prefix + key, { value });
      return value;
    };
    return { get, set, through: async (key, read) => get(key) ?? set(key, await read()) };
  }
}

export interface CacheSection<Value> {
  get(key: string): Value | undefined;
  set(key: string, value: Value): Value;
  through(key: string, read: () => Promise<Value>): Promise<Value>;
}
