import { setImmediate as nextTurn } from "node:timers/promises";
import type { Host, Services } from "../../src/worker/host.ts";
import { MemoryStorage } from "../records/memory.ts";

type Guard = <Fn extends (...args: never[]) => unknown>(fn: Fn) => Fn;

const RUNTIME_RETRY_MS = 2000;
/** After this many turns of the event loop with no call under way, a stalled alarm has done all that it can. */
const QUIET_TURNS = 20;

class Restarted extends Error {}

/** What the runtime gives a Durable Object: storage and one alarm, which both outlive a restart. */
export class LocalObject<Logic> {
  readonly storage = new MemoryStorage();
  alarmAt: number | null = null;
  /** Told when an alarm begins. */
  onAlarm: (() => void) | undefined;
  readonly #services: Services;
  readonly #create: (host: Host, guard: Guard) => Logic;
  /** Calls to GitHub that are under way, and that will be answered. */
  openCalls = 0;
  #life: { logic?: Logic } = {};
  /** The alarm that is running. It is stalled once it waits for the clock. */
  #running: { done: Promise<void>; stalled: Promise<void>; stall(): void } | undefined;
  readonly #timers = new Set<{ at: number; fire(): void }>();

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
    this.#timers.clear();
    if (!this.#running) return;
    this.#running.stall();
    this.#running = undefined;
    this.alarmAt ??= this.#services.now() + RUNTIME_RETRY_MS;
  }

  /** When it next has something to do. An alarm does not fire while another runs. */
  get nextAt() {
    return this.#running ? Math.min(...[...this.#timers].map(({ at }) => at)) : (this.alarmAt ?? Infinity);
  }

  /** Waits on the virtual clock. With a signal it is a time limit beside other work, so the clock is not let go. */
  sleep(ms: number, signal?: AbortSignal) {
    return new Promise<void>((fire) => {
      const timer = { at: this.#services.now() + ms, fire };
      this.#timers.add(timer);
      if (signal) signal.addEventListener("abort", () => this.#timers.delete(timer));
      else this.#running?.stall();
    });
  }

  /** Starts the alarm, or fires the timers of one that is stalled, and lets it get as far as it can. */
  async runAlarm() {
    for (const timer of this.#timers)
      if (timer.at <= this.#services.now() && this.#timers.delete(timer)) timer.fire();
    const running = this.#running ?? this.#start();
    await Promise.race([running.done, running.stalled.then(() => this.#untilQuiet())]);
  }

  #start() {
    let stall = () => {};
    const running = {
      stalled: new Promise<void>((resolve) => (stall = resolve)),
      stall,
      done: Promise.resolve(),
    };
    this.#running = running;
    running.done = this.#alarm().finally(() => {
      if (this.#running !== running) return;
      this.#running = undefined;
      this.#timers.clear();
    });
    return running;
  }

  async #untilQuiet() {
    for (let turns = 0; turns < QUIET_TURNS; turns = this.openCalls > 0 ? 0 : turns + 1) await nextTurn();
  }

  async #alarm() {
    this.alarmAt = null;
    this.onAlarm?.();
    try {
      await (this.logic as { alarm(): Promise<void> }).alarm();
    } catch (error) {
      if (!(error instanceof Restarted)) throw error;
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
      sleep: guard((ms, signal) => this.sleep(ms, signal)),
      setAlarm: guard(async (at) => {
        this.alarmAt = at;
      }),
    };
  }
}
