import { Buffer } from "node:buffer";
import { shake128 } from "@noble/hashes/sha3.js";

/** The choices of one history, which follow from its seed alone. */
export class Random {
  readonly #stream: ReturnType<typeof shake128.create>;

  constructor(seed: number) {
    // workerd's own crypto has no SHAKE.
    this.#stream = shake128.create().update(Buffer.from(String(seed)));
  }

  /** From 0 up to, but not including, `limit`. */
  below(limit: number) {
    return Math.floor((new DataView(this.#stream.xof(4).buffer).getUint32(0, true) / 2 ** 32) * limit);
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
    let left = this.below(entries.reduce((sum, [, weight]) => sum + weight, 0));
    const [key] = entries.find(([, weight]) => {
      left -= weight;
      return left < 0;
    });
    return key as Key;
  }
}
