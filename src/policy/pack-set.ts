import type { Check } from "../core/check.ts";
import type { Pack, PolicyField } from "../core/pack.ts";

/** The packs that one program has, joined. A large pack is loaded only once a policy needs it. */
export class PackSet {
  readonly checks = new Map<string, Check>();
  readonly policies = new Map<string, string>();
  readonly fields = new Map<string, PolicyField>();
  readonly #lazy: readonly (() => Promise<Pack>)[];
  #loading: Promise<void> | undefined;

  constructor(packs: readonly Pack[], lazy: readonly (() => Promise<Pack>)[] = []) {
    for (const pack of packs) this.add(pack);
    this.#lazy = lazy;
  }

  add(pack: Pack): void {
    for (const check of pack.checks ?? []) this.checks.set(check.meta.id, check);
    for (const [name, text] of Object.entries(pack.policies ?? {})) this.policies.set(name, text);
    for (const field of pack.fields ?? []) this.fields.set(field.name, field);
  }

  async loadAll(): Promise<this> {
    this.#loading ??= Promise.all(this.#lazy.map((load) => load())).then((packs) => {
      for (const pack of packs) this.add(pack);
    });
    await this.#loading;
    return this;
  }
}
