import { Buffer } from "node:buffer";
import { shake128 } from "@noble/hashes/sha3.js";

/** The choices of one history, which follow from its seed alone. */
export class Random {
  readonly #bytes: Buffer;
  #used = 0;

  constructor(seed: number) {
    // workerd's own crypto has no SHAKE.
    this.#bytes = Buffer.from(shake128(Buffer.from(String(seed)), { dkLen: 32_768 }));
  }

  /** From 0 up to, but not including, `limit`. */
  below(limit: number) {
    return Math.floor((this.#bytes.readUInt32LE(4 * this.#used++) / 2 ** 32) * limit);
  }

  chance(probability: number) {
    return this.below(1000) < probability * 1000;
  }

  pick<Item>(items: readonly Item[]) {
    return items[this.below(items.length)];
  }

  /** One of the keys, each as often as its number says. */
  weighted<Key extends string>(weights: Record<Key, number>) {
    const entries = Object.entries<number>(weights);
    return this.pick(entries.flatMap(([key, weight]) => Array<Key>(weight).fill(key as Key)));
  }
}
