import { Buffer } from "node:buffer";
import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import type { CookieOptions } from "hono/utils/cookie";
import type * as z from "zod";
import type { DashboardContext } from "../env.ts";

const CIPHER = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** A cookie that the browser can neither read nor alter, and that expires whatever the browser does. */
export class SealedCookie<Value> {
  readonly #name: string;
  readonly #schema: z.ZodType<Value>;
  readonly #seconds: number;

  constructor(name: string, schema: z.ZodType<Value>, seconds: number) {
    this.#name = name;
    this.#schema = schema;
    this.#seconds = seconds;
  }

  write(context: DashboardContext, value: Value): void {
    const expires = Date.parse(context.var.now) + this.#seconds * 1000;
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.#key(context), nonce);
    // Unlike Node, workerd assumes no encoding.
    const body = [cipher.update(JSON.stringify({ value, expires }), "utf8"), cipher.final()];
    const sealed = Buffer.concat([nonce, cipher.getAuthTag(), ...body]).toString("base64url");
    setCookie(context, this.#name, sealed, { ...this.#options(context), maxAge: this.#seconds });
  }

  /** Null if it is absent, altered or expired. */
  read(context: DashboardContext): Value | null {
    const sealed = Buffer.from(
      getCookie(context, this.#name, this.#options(context).prefix) ?? "",
      "base64url",
    );
    try {
      const decipher = createDecipheriv(CIPHER, this.#key(context), sealed.subarray(0, NONCE_BYTES), {
        authTagLength: TAG_BYTES,
      });
      decipher.setAuthTag(sealed.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
      const json = Buffer.concat([
        decipher.update(sealed.subarray(NONCE_BYTES + TAG_BYTES)),
        decipher.final(),
      ]);
      const { value, expires } = JSON.parse(json.toString("utf8"));
      return expires > Date.parse(context.var.now) ? this.#schema.parse(value) : null;
    } catch {
      return null;
    }
  }

  clear(context: DashboardContext): void {
    deleteCookie(context, this.#name, this.#options(context));
  }

  /** Derived from the App's client secret, so there is no further secret, and replacing that one signs everyone out. */
  #key({ env }: DashboardContext): Uint8Array {
    if (!env.GITHUB_CLIENT_SECRET) throw new Error("GITHUB_CLIENT_SECRET is not set.");
    return new Uint8Array(hkdfSync("sha256", env.GITHUB_CLIENT_SECRET, "signoff-bot", this.#name, 32));
  }

  #options({ req }: DashboardContext): CookieOptions {
    // Workers of one account share a domain; the prefix keeps the others from setting this cookie.
    const overTls = req.url.startsWith("https:") ? ({ secure: true, prefix: "host" } as const) : {};
    return { path: "/", httpOnly: true, sameSite: "Lax", ...overTls };
  }
}
