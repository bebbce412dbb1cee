import { join } from "node:path";
import { expect, test } from "vitest";
import { signoff } from "../support/run-cli.ts";
import { temporaryRepository } from "../support/temporary-repository.ts";

test("a path gets its owners however it is written", () => {
  const { directory } = temporaryRepository({ CODEOWNERS: "/src/ @ada @example/core\n" });
  const paths = ["src/a.js", "./src/a.js", "/src/a.js", join(directory, "src/a.js")];
  const { stdout } = signoff(["owners", "--repo", directory, "--format", "json", "docs/a.md", ...paths]);
  expect(JSON.parse(stdout)).toEqual({
    "docs/a.md": [],
    ...Object.fromEntries(paths.map((path) => [path, ["@ada", "@example/core"]])),
  });
});
