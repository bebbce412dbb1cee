import { expect, test } from "vitest";
import { signoff } from "../support/run-cli.ts";
import { temporaryRepository } from "../support/temporary-repository.ts";

const pack = (id: string) => `import { conclude, defineCheck, definePack, z } from "signoff-bot";
const options = z.strictObject({ most: z.int().describe("The upper limit") });
const run = async () => conclude([], "Fine.");
export default definePack({ name: "mine", checks: [defineCheck({ meta: { id: "${id}", title: "Mine" }, options, run })] });
`;
const FILES = {
  "good.mjs": pack("mine"),
  "taken.mjs": pack("patches"),
  "throws.mjs": 'throw new Error("Not today.");',
  "bare.mjs": "export const name = 1;",
};

test("a pack finds signoff-bot where only the command is installed, and its options are in the JSON Schema", () => {
  const { stdout, stderr } = signoff(["validate", "--schema", "--pack", "good.mjs"], {
    cwd: temporaryRepository(FILES).directory,
  });
  expect(stderr).toBe("");
  expect(JSON.parse(stdout).definitions["mine-options"].properties.most.description).toBe("The upper limit");
});

test.each([
  ["none.mjs", "There is no such file."],
  ["throws.mjs", "Not today."],
  ["bare.mjs", "It has no default export."],
  ["taken.mjs", "Cannot add the check `patches` of the pack `mine`: the pack `inferencex` has that name"],
])("%s stops the command with its name and the cause", (file, cause) => {
  expect(signoff(["validate", "--pack", file], { cwd: temporaryRepository(FILES).directory })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`Cannot load the pack ${file}. ${cause}`),
  });
});
