const BATCH_SIZE = 200;

/**
 * Maps items to lists, and joins those in order. The reads of one batch share their round trips, and a change that
 * reaches thousands of launches does not hold the unfinished work of all of them at once.
 */
export async function flatMapInBatches<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result[]>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let start = 0; start < items.length; start += BATCH_SIZE) {
    const batch = await Promise.all(items.slice(start, start + BATCH_SIZE).map(work));
    for (const found of batch) for (const result of found) results.push(result);
  }
  return results;
}
