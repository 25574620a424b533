// Lays the entries of an object or a list out over lines, as Node's console does.

export const LINE_WIDTH = 80;
/** Objects with more levels than this inside them get a line for each entry. */
const MAX_LEVELS_ON_ONE_LINE = 3;
const MIN_ENTRIES_IN_COLUMNS = 7;
const MAX_COLUMNS = 12;
/** The ", " between entries. */
const GAP = 2;

export interface Block {
  /** As in `Map(2) {` or `[`. */
  readonly open: string;
  readonly close: string;
  /** Text before `open` that stands for the value itself, as in `[Function: f]`. */
  readonly base: string;
  readonly entries: readonly string[];
  /** For a list: whether to align its columns on the right, and whether its last entry only counts the rest. */
  readonly list: { readonly isNumeric: boolean; readonly isCut: boolean } | null;
}

/** Packs short entries into rows of a roughly square grid. Gives `null` where they do not suit that. */
function inColumns(entries: readonly string[], list: NonNullable<Block["list"]>, indent: number): string[] | null {
  const cells = list.isCut ? entries.slice(0, -1) : entries;
  const total = cells.reduce((sum, cell) => sum + cell.length + GAP, 0);
  const widest = Math.max(...cells.map((cell) => cell.length)) + GAP;
  const isEven = total / widest > 5 || widest - GAP <= 6;
  if (3 * widest + indent >= LINE_WIDTH || !isEven) return null;
  // A character is about 2.5 times as tall as it is wide. One wide cell should not cost the others a column.
  const cellWidth = Math.max(widest - 3 - Math.sqrt(widest - total / entries.length), 1);
  const squareCount = Math.round(Math.sqrt(2.5 * cellWidth * cells.length) / cellWidth);
  const count = Math.min(squareCount, Math.floor((LINE_WIDTH - indent) / widest), MAX_COLUMNS);
  if (count <= 1) return null;
  const widths = new Array<number>(count).fill(0);
  for (const [index, cell] of cells.entries()) widths[index % count] = Math.max(widths[index % count], cell.length);
  const rows: string[] = [];
  for (let start = 0; start < cells.length; start += count) {
    const row = cells.slice(start, start + count).map((cell, column, all) => {
      const isLast = column === all.length - 1;
      const text = isLast ? cell : `${cell}, `;
      const width = widths[column] + (isLast ? 0 : GAP);
      if (list.isNumeric) return text.padStart(width);
      return isLast ? text : text.padEnd(width);
    });
    rows.push(row.join(""));
  }
  return list.isCut ? [...rows, entries[entries.length - 1]] : rows;
}

/** `levelsInside` is how deep the last object within it lay. */
export function layOut({ open, close, base, entries, list }: Block, indent: number, levelsInside: number): string {
  const head = base === "" ? open : `${base} ${open}`;
  const rows = list !== null && entries.length >= MIN_ENTRIES_IN_COLUMNS ? inColumns(entries, list, indent) : null;
  if (rows === null && levelsInside < MAX_LEVELS_ON_ONE_LINE) {
    const width = entries.reduce((sum, entry) => sum + entry.length + GAP, indent + open.length + base.length + 10);
    if (width <= LINE_WIDTH && ![base, ...entries].some((text) => text.includes("\n"))) {
      return `${head} ${entries.join(", ")} ${close}`;
    }
  }
  const margin = `\n${" ".repeat(indent)}`;
  return `${head}${margin}  ${(rows ?? entries).join(`,${margin}  `)}${margin}${close}`;
}
