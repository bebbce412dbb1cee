// How much of a list is asked for at once. A page that is too large for GitHub is asked for again in parts.
import { mayBeTooBig } from "./github-error.ts";

export const PAGE_SIZE = 100;
/** The longest list that is read. */
export const MAX_ITEMS = 5000;
/** Each divides the one before it. */
const PAGE_SIZES = [PAGE_SIZE, 25, 5, 1];
/** A failure at this size is more likely an outage than a page that is too large. */
const SMALLEST_PAGE_AFTER_502 = 5;

/** The size of each list in a query that has `pageInfo`, and so is read on to its end. */
export const PAGED_LIST = /(?<=first: )\d+(?=[^()]*\)\s*\{\s*pageInfo)/g;

/** The page size to try after this failure, if a smaller one may help. */
export function smallerPage(size: number, error: unknown): number | undefined {
  if (!mayBeTooBig(error) || (error.status >= 500 && size <= SMALLEST_PAGE_AFTER_502)) return undefined;
  return PAGE_SIZES.find((each) => each < size);
}
