import { InvalidArgumentError } from "commander";

/** Parses a command-line option. */
export function wholeNumber(least: number) {
  return (text: string) => {
    if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} up.`);
  };
}
