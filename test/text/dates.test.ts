import { expect, test } from "vitest";
import { addDays, findDay, hasBegun } from "../../src/text/dates.ts";

test.each([
  "2026-08-23",
  "2026/8/23",
  "2026.08.23",
  "20260823",
  "2026-08-23T10:00:00Z",
  "2026年8月23日",
  "Sunday, August 23, 2026",
  "Aug. 23rd 2026",
  "23 August 2026",
  "23rd of August, 2026",
  "23-AUG-2026",
  "23.08.2026",
  "8/23/2026",
  "until 2026-08-23, not 2027-01-01",
])("reads %s", (text) => expect(findDay(text)).toBe("2026-08-23"));

test.each(["soon", "version 1.2.3", "August 23", "#2493"])("finds no date in %s", (text) =>
  expect(findDay(text)).toBeNull(),
);

test.each([
  ["03/08/2026", /two ways/],
  ["2026-02-30", /no such date/],
  ["2026-13-01", /no such date/],
])("refuses %s", (text, reason) => expect(() => findDay(text)).toThrow(reason));

test("days turn at midnight UTC", () => {
  expect(addDays("2026-12-31", 1)).toBe("2027-01-01");
  expect(hasBegun("2026-08-04", "2026-08-03T23:59:59.999Z")).toBe(false);
  expect(hasBegun("2026-08-04", "2026-08-04T00:00:00.000Z")).toBe(true);
});
