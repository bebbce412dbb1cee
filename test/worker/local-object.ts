import type { Host, Services } from "../../src/worker/host.ts";
import { MemoryStorage } from "../records/memory.ts";

type Guard = <Fn extends (...args: never[]) => unknown>(fn: Fn) => Fn;

const RUNTIME_RETRY_MS = 2000;

export class ListableStorage extends MemoryStorage {
  delete(key: string) {
    this.values.delete(key);
  }

  list({ prefix }: { prefix: string }) {
    const keys = [...this.values.keys()].filter((key) => key.startsWith(prefix));
    return keys.sort().map((key): [string, unknown] => [key, this.get(key)]);
  }
}

class Restarted extends Error {}

/** What the runtime gives a Durable Object: storage and one alarm, which both outlive a restart. */
export class LocalObject<Logic> {
  readonly storage = new ListableStorage();
  alarmAt: number | null = null;
  /** Told when an alarm begins. */
  onAlarm: (() => void) | undefined;
  readonly #services: Services;
  readonly #create: (host: Host, guard: Guard) => Logic;
  #life: { logic?: Logic } = {};

  constructor(services: Services, create: (host: Host, guard: Guard) => Logic) {
    this.#services = services;
    this.#create = create;
  }

  get logic() {
    const life = this.#life;
    const guard = ((fn) =>
      (...args) => {
        if (life !== this.#life) throw new Restarted();
        return fn(...args);
      }) as Guard;
    life.logic ??= this.#create(this.#host(guard), guard);
    return life.logic;
  }

  /** Drops what is in memory. Whatever was running can no longer touch storage, GitHub or other objects. */
  restart() {
    this.#life = {};
  }

  async runAlarm() {
    this.alarmAt = null;
    this.onAlarm?.();
    try {
      await (this.logic as { alarm(): Promise<void> }).alarm();
    } catch (error) {
      if (!(error instanceof Restarted)) throw error;
      this.alarmAt ??= this.#services.now() + RUNTIME_RETRY_MS;
    }
  }

  #host(guard: Guard): Host {
    const { storage } = this;
    return {
      ...this.#services,
      log: guard(this.#services.log),
      storage: {
        get: guard(storage.get.bind(storage)),
        put: guard(storage.put.bind(storage)),
        delete: guard(storage.delete.bind(storage)),
        list: guard(storage.list.bind(storage)),
      },
      setAlarm: guard(async (at) => {
        this.alarmAt = at;
      }),
    };
  }
}
