import * as z from "zod";
import type { RecordStorage } from "../records/object-blobs.ts";

/** A Durable Object's synchronous storage. Writes with no `await` between them are one transaction. */
export type ObjectStorage = RecordStorage;

/** Raise it when a stored shape changes in a way that a default cannot cover, and convert in `unwrap`. */
const FORMAT = 1;

const envelopeSchema = z.object({ format: z.number(), value: z.unknown() });

/** State that cannot be read is left as it is: starting afresh would fork the chain of records. */
function unwrap<T>(key: string, stored: unknown, schema: z.ZodType<T>): T {
  const envelope = envelopeSchema.safeParse(stored).data;
  if (envelope?.format !== FORMAT) {
    throw new Error(`Stored "${key}" has format ${envelope?.format}, and this version reads ${FORMAT}.`);
  }
  const result = schema.safeParse(envelope.value);
  if (!result.success) throw new Error(`Stored "${key}" is damaged: ${z.prettifyError(result.error)}`);
  return result.data;
}

/** The values of one shape in an object's storage, each with its format version. */
export class StoredMap<T> {
  readonly #storage: ObjectStorage;
  readonly #prefix: string;
  readonly #schema: z.ZodType<T>;

  constructor(storage: ObjectStorage, name: string, schema: z.ZodType<T>) {
    this.#storage = storage;
    this.#prefix = `${name}:`;
    this.#schema = schema;
  }

  get(id: string): T | undefined {
    const stored = this.#storage.get(this.#prefix + id);
    return stored === undefined ? undefined : unwrap(this.#prefix + id, stored, this.#schema);
  }

  put(id: string, value: T): void {
    this.#storage.put(this.#prefix + id, { format: FORMAT, value });
  }

  delete(id: string): void {
    this.#storage.delete(this.#prefix + id);
  }

  entries(): [id: string, value: T][] {
    return Array.from(this.#storage.list({ prefix: this.#prefix }), ([key, stored]) => [
      key.slice(this.#prefix.length),
      unwrap(key, stored, this.#schema),
    ]);
  }
}

/** One stored object. Other calls run while one awaits, so read `value` again after each `await`. */
export class StoredValue<T extends object> {
  readonly #stored: StoredMap<T>;
  #value: T;

  /** The schema's defaults make the first value. */
  constructor(storage: ObjectStorage, name: string, schema: z.ZodType<T>) {
    this.#stored = new StoredMap(storage, name, schema);
    this.#value = this.#stored.get("") ?? schema.parse({});
  }

  get value(): Readonly<T> {
    return this.#value;
  }

  update(changes: Partial<T>): void {
    const value = { ...this.#value, ...changes };
    this.#stored.put("", value);
    this.#value = value;
  }
}
