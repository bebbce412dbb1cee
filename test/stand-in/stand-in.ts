import type { Server } from "node:http";
import { identify } from "./access.ts";
import { app } from "./app.ts";
import { type Call, type Fault, faultyReply, silence, timedOut } from "./faults.ts";
import { MemoryGit } from "./git/memory-git.ts";
import { installationShape, userShape } from "./shapes.ts";
import { type Lag, Past } from "./world/past.ts";
import { Repository, type RepositoryOptions } from "./world/repository.ts";
import { World, type WorldOptions } from "./world/world.ts";

export interface StandInOptions extends WorldOptions {
  /** Added to every call. */
  latencyMs?: number;
}

/** GitHub, as far as the product uses it: in process through `fetch`, or on loopback after `listen`. */
export class StandIn extends World {
  readonly calls: Call[] = [];
  latencyMs: number;
  /** Asked before each call. It may also move the world, to stage a race. */
  fault: ((call: Call) => Fault | undefined | Promise<Fault | undefined>) | undefined;
  /** Told after each write that took effect. */
  onWrite: ((call: Call) => unknown) | undefined;
  #server: Server | undefined;
  #lag: Lag = 0;
  #past: Past | undefined;
  /** An act may go on changing the world after its delivery is made. */
  #hasActed = false;

  constructor(options: StandInOptions = {}) {
    super(options);
    this.latencyMs = options.latencyMs ?? 0;
  }

  /** How far reads are behind. What happened before it was first set is shown at once. */
  get lag() {
    return this.#lag;
  }

  set lag(lag: Lag) {
    this.#lag = lag;
    this.#past ??= new Past(this);
  }

  /** Lag counts from here for a change that has no delivery, such as one of roles. */
  noteState() {
    this.#past?.note();
    this.#hasActed = false;
  }

  override enqueueDelivery(event: string, payload: Record<string, unknown>) {
    super.enqueueDelivery(event, payload);
    this.noteState();
    this.#hasActed = true;
  }

  readonly fetch = async (input: string | URL | Request, init?: RequestInit): Promise<Response> => {
    const request = new Request(input, { ...init, signal: null });
    const { method } = request;
    const { pathname } = new URL(request.url);
    const path = pathname.replace(/^\/api(\/v3)?/, "");
    const call = {
      method,
      path,
      writes: path.startsWith("/repos/") && method !== "GET",
      at: this.now(),
      status: 0,
    };
    this.calls.push(call);
    if (this.latencyMs > 0) await new Promise((resolve) => setTimeout(resolve, this.latencyMs));
    const fault = await this.fault?.(call);
    if (fault === "hang") return silence(init?.signal);
    if (this.#hasActed) this.noteState();
    const reads = path === "/graphql" || (path.startsWith("/repos/") && !call.writes);
    const world = reads && this.#past ? this.#past.view(this.#lag) : this;
    const response =
      fault && fault !== "timeout-after-write"
        ? faultyReply(fault, call)
        : await this.#answer(request, pathname, world);
    if (call.writes) this.noteState();
    if (call.writes && response.ok) await this.onWrite?.(call);
    if (fault === "timeout-after-write") throw timedOut();
    call.status = response.status;
    return response;
  };

  async addRepository(name: string, options: RepositoryOptions = {}) {
    const git = new MemoryGit();
    const repository = new Repository(this, name, git, options);
    // The first commit is long past, so that whatever follows was written against its files.
    const longAgo = new Date(this.now() - 30 * 86_400_000).toISOString();
    repository.branches.set(repository.defaultBranch, await git.commit([], options.files ?? {}, longAgo));
    return repository;
  }

  /** Serves a real git repository with `main` at one of its commits. It is never written to. */
  async addClone(name: string, directory: string, options: RepositoryOptions & { main: string }) {
    const { cloneGit } = await import("./git/clone-git.ts");
    const git = new MemoryGit(cloneGit(directory));
    const repository = new Repository(this, name, git, options);
    const main = await git.resolve(options.main);
    const tip = options.files ? await git.commit([main], options.files, this.stamp()) : main;
    repository.branches.set(repository.defaultBranch, tip);
    return repository;
  }

  /** Installs the App on repositories that were added with `installed: false`. */
  install(repositories: Repository[], by = "maintainer") {
    for (const repository of repositories) repository.installed = true;
    this.enqueueDelivery("installation", {
      action: "created",
      installation: installationShape(this),
      repositories: repositories.map(({ id, name }) => ({ id, full_name: name })),
      sender: userShape(by),
    });
  }

  /** Changes a login. GitHub then shows the new one on all that the account did, and sends no delivery. */
  renameUser(from: string, to: string) {
    const renamed = (login: string) => (login === from ? to : login);
    for (const [team, logins] of this.teams) this.teams.set(team, logins.map(renamed));
    for (const { roles, pulls, activity } of this.repositories.values()) {
      const role = roles.get(from);
      if (role && roles.delete(from)) roles.set(to, role);
      const texts = [...pulls.values()].flatMap((pull) => [pull, ...pull.posts]);
      const events = [...pulls.values()].flatMap(({ timeline }) => timeline);
      for (const text of [...texts, ...events.flatMap(({ post }) => post ?? [])])
        text.author = renamed(text.author);
      for (const act of [...activity, ...events, ...texts.flatMap(({ revisions }) => revisions)])
        act.by &&= renamed(act.by);
    }
  }

  async listen(port = 0) {
    const { serve } = await import("@hono/node-server");
    // The server's own kind of request cannot be given to `new Request`.
    const fetch = async (request: Request) => {
      const { url, method, headers } = request;
      const body = ["GET", "HEAD"].includes(method) ? undefined : await request.arrayBuffer();
      return this.fetch(url, { method, headers, body }).catch(() => new Response(null, { status: 504 }));
    };
    await new Promise<void>((resolve, reject) => {
      this.#server = serve(
        { fetch, port, hostname: "127.0.0.1", overrideGlobalObjects: false },
        (address) => {
          this.serverUrl = `http://127.0.0.1:${address.port}`;
          resolve();
        },
      ).on("error", reject) as Server;
    });
    // A client that computes for some seconds must not find its connection closed.
    if (this.#server) this.#server.keepAliveTimeout = 60_000;
    return this.apiUrl;
  }

  async close() {
    for (const { git } of this.repositories.values()) git.close();
    const server = this.#server;
    server?.closeAllConnections();
    if (server) await new Promise((resolve) => server.close(resolve));
  }

  async #answer(request: Request, pathname: string, world: World) {
    const caller = identify(this, pathname.startsWith("/api/") ? request.headers.get("authorization") : null);
    if (!caller) return Response.json({ message: "Bad credentials" }, { status: 401 });
    return app.fetch(request, { world, caller });
  }
}
