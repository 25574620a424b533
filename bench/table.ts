// Prints one suite's results, a row at a time.

/** A column's name is that of an engine, or "interpreter" for Tappet without its compiler. */
export type Row = ReadonlyMap<string, { readonly ms: number; readonly peakBytes: number }>;

/** Each is how many times the second's time the first takes. */
const RATIOS = [
  ["quickjs", "tappet"],
  ["tappet", "node"],
  ["interpreter", "quickjs"],
  ["quickjs", "node"],
] as const;

function significant(number: number | undefined): string {
  if (number === undefined || Number.isNaN(number)) return "-";
  return number >= 100 ? number.toFixed(0) : number.toPrecision(3);
}

function geometricMean(numbers: readonly number[]): number {
  return Math.exp(numbers.reduce((sum, number) => sum + Math.log(number), 0) / numbers.length);
}

export class Table {
  private readonly columns: readonly string[];
  private readonly ratios: readonly (typeof RATIOS)[number][];
  private readonly headings: readonly string[];
  private readonly rows: Row[] = [];

  constructor(title: string, columns: readonly string[]) {
    this.columns = columns;
    this.ratios = RATIOS.filter((pair) => pair.every((name) => columns.includes(name)));
    this.headings = [
      ...columns.map((name) => `${name} ms`),
      ...this.ratios.map((pair) => pair.join("/")),
      ...columns.map((name) => `${name} MiB`),
    ];
    console.log();
    this.printLine(title, this.headings);
  }

  add(name: string, row: Row, remark: string): void {
    this.rows.push(row);
    this.printLine(name, this.figuresOf(row).map(significant), remark);
  }

  /** A column with a failure in it has no mean. */
  printMeans(): void {
    const figures = this.rows.map((row) => this.figuresOf(row));
    const means = this.headings.map((_, column) => geometricMean(figures.map((row) => row[column])));
    this.printLine("geometric mean", means.map(significant));
  }

  private figuresOf(row: Row): number[] {
    const time = (name: string): number => row.get(name)?.ms ?? NaN;
    return [
      ...this.columns.map(time),
      ...this.ratios.map(([first, second]) => time(first) / time(second)),
      ...this.columns.map((name) => (row.get(name)?.peakBytes ?? NaN) / 2 ** 20),
    ];
  }

  private printLine(name: string, cells: readonly string[], remark = ""): void {
    const padded = cells.map((cell, column) => cell.padStart(this.headings[column].length));
    console.log([name.padEnd(15), ...padded, remark].join("  ").trimEnd());
  }
}
