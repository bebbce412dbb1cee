import { isContent, type Word } from "./words.ts";

/** Where a copy departs from the original. */
export interface Gap {
  removed: Word[];
  added: Word[];
  /** The index, in the original, of the first word after the gap. */
  next: number;
}

export interface Alignment {
  /** For each word of the original that the copy has, the copy's word. */
  kept: Map<Word, Word>;
  gaps: Gap[];
}

/**
 * The best common subsequence, where words that follow one another in both count for more. A plain diff would
 * pair the original's words with stray ones in a reviewer's remark.
 */
function pairUp(original: readonly Word[], copy: readonly Word[]): [number, number][] {
  const width = copy.length + 1;
  const best = new Uint16Array((original.length + 1) * width);
  const score = (row: number, column: number): number => best[row * width + column] ?? 0;
  const [rows, columns] = [original.map(({ stem }) => stem), copy.map(({ stem }) => stem)];
  const same = (row: number, column: number): boolean =>
    row >= 0 && column >= 0 && row < rows.length && rows[row] === columns[column];
  const gain = (row: number, column: number): number =>
    2 + Number(same(row - 1, column - 1)) + Number(same(row + 1, column + 1));

  for (let row = original.length - 1; row >= 0; row--)
    for (let column = copy.length - 1; column >= 0; column--) {
      const paired = same(row, column) ? gain(row, column) + score(row + 1, column + 1) : 0;
      best[row * width + column] = Math.max(paired, score(row + 1, column), score(row, column + 1));
    }

  const pairs: [number, number][] = [];
  for (let row = 0, column = 0; row < original.length && column < copy.length; ) {
    if (same(row, column) && score(row, column) === gain(row, column) + score(row + 1, column + 1))
      pairs.push([row++, column++]);
    else if (score(row, column) === score(row + 1, column)) row++;
    else column++;
  }
  return pairs;
}

/** A pair with no neighbour is chance, unless it is a word of the claim that carries meaning. */
function withoutStrays(
  pairs: [number, number][],
  original: readonly Word[],
  claimLength: number,
): [number, number][] {
  return pairs.filter(([row, column], index) => {
    const word = original[row];
    const hasNeighbour = [-1, 1].some((step) => {
      const [nearRow, nearColumn] = pairs[index + step] ?? [];
      return nearRow === row + step && nearColumn === column + step;
    });
    return hasNeighbour || (word !== undefined && row < claimLength && isContent(word));
  });
}

export function align(original: readonly Word[], copy: readonly Word[], claimLength: number): Alignment {
  const kept = new Map<Word, Word>();
  const gaps: Gap[] = [];
  let [fromRow, fromColumn] = [0, 0];
  const end: [number, number] = [original.length, copy.length];
  for (const [row, column] of [...withoutStrays(pairUp(original, copy), original, claimLength), end]) {
    if (row > fromRow || column > fromColumn)
      gaps.push({ removed: original.slice(fromRow, row), added: copy.slice(fromColumn, column), next: row });
    const [word, copied] = [original[row], copy[column]];
    if (word && copied) kept.set(word, copied);
    [fromRow, fromColumn] = [row + 1, column + 1];
  }
  return { kept, gaps };
}
