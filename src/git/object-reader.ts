import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";

export interface GitObject {
  id: string;
  type: string;
  content: Buffer;
}

interface Request {
  resolve(object: GitObject | null): void;
  reject(error: Error): void;
}

/** Reads objects through one long-lived `git cat-file`, since a process for each file would be the whole cost. */
export class ObjectReader {
  readonly #process: ChildProcessWithoutNullStreams;
  readonly #requests: Request[] = [];
  #chunks: Buffer[] = [];
  #buffered = 0;
  #needed = 0;
  #failure: Error | null = null;

  constructor(directory: string, env: NodeJS.ProcessEnv) {
    this.#process = spawn("git", ["-C", directory, "cat-file", "--batch"], { env });
    this.#process.stdout.on("data", (chunk: Buffer) => this.#receive(chunk));
    this.#process.stdin.on("error", (error) => this.#fail(error));
    this.#process.on("error", (error) => this.#fail(error));
    this.#process.on("close", () => this.#fail(new Error("git cat-file ended")));
  }

  read(name: string): Promise<GitObject | null> {
    return new Promise((resolve, reject) => {
      if (this.#failure) return reject(this.#failure);
      if (name.includes("\n")) return reject(new Error("a path with a line break cannot be read"));
      this.#requests.push({ resolve, reject });
      const { stdin } = this.#process;
      // Requests that are made together go in one write, since each write wakes git.
      if (!stdin.writableCorked) {
        stdin.cork();
        process.nextTick(() => stdin.uncork());
      }
      stdin.write(`${name}\n`);
    });
  }

  close(): void {
    this.#process.stdin.end();
  }

  #fail(error: Error): void {
    this.#failure ??= error;
    for (const request of this.#requests.splice(0)) request.reject(error);
  }

  #receive(chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#buffered += chunk.length;
    if (this.#buffered < this.#needed) return;
    let buffer = Buffer.concat(this.#chunks);
    this.#needed = 0;
    for (let end = buffer.indexOf(10); end !== -1; end = buffer.indexOf(10)) {
      const header = /^(?<id>[0-9a-f]+) (?<type>\w+) (?<size>\d+)$/.exec(
        buffer.toString("utf8", 0, end),
      )?.groups;
      const length = header ? end + Number(header.size) + 2 : end + 1;
      if (buffer.length < length) {
        this.#needed = length;
        break;
      }
      const content = buffer.subarray(end + 1, length - 1);
      this.#requests
        .shift()
        ?.resolve(header ? { id: header.id ?? "", type: header.type ?? "", content } : null);
      buffer = buffer.subarray(length);
    }
    this.#chunks = [buffer];
    this.#buffered = buffer.length;
  }
}
