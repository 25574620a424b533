/** Leads from the offsets in a parsed text, which may be put together from ranges of the source, back to the source. */
export class Offsets {
  /** Where each range starts in the parsed text, and what to add to an offset in it. */
  private readonly starts: number[];
  private readonly shifts: number[];
  /** The range last asked about, which the next question is most likely about too. */
  private start = 0;
  private end = 0;
  private shift = 0;

  /** For a text that holds the whole source, from `sourceStart` on. */
  constructor(sourceStart = 0) {
    this.starts = [0];
    this.shifts = [0 - sourceStart];
  }

  addRange(start: number, sourceStart: number): void {
    this.starts.push(start);
    this.shifts.push(sourceStart - start);
  }

  inSource(offset: number): number {
    if (offset < this.start || offset >= this.end) this.seek(offset);
    return offset + this.shift;
  }

  private seek(offset: number): void {
    const { starts } = this;
    let low = 0;
    let high = starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (starts[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    this.start = starts[low];
    this.end = low + 1 < starts.length ? starts[low + 1] : 2 ** 29;
    this.shift = this.shifts[low];
  }
}
