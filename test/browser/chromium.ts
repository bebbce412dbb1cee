import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

export function launchChromium() {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const candidates = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  const executablePath = process.env.CHROMIUM_PATH ?? candidates.find(existsSync);
  if (!executablePath)
    throw new Error(`Found none of ${NAMES.join(", ")} on PATH. Install one, or set CHROMIUM_PATH.`);
  // Only loopback resolves, so the browser calls nobody.
  return chromium.launch({
    executablePath,
    // People's browsers have it, and it changes what the back button shows.
    ignoreDefaultArgs: ["--disable-back-forward-cache"],
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
}
