import type { ValueType } from "./types.ts";

/** A function's parameters and locals. The locals stay in runs, since six bytes can declare 50,000 of them. */
export class LocalTypes {
  readonly params: readonly ValueType[];
  count: number;
  private readonly runEnds: number[] = [];
  private readonly runTypes: ValueType[] = [];

  constructor(params: readonly ValueType[]) {
    this.params = params;
    this.count = params.length;
  }

  add(count: number, type: ValueType): void {
    this.count += count;
    this.runEnds.push(this.count);
    this.runTypes.push(type);
  }

  at(index: number): ValueType {
    if (index < this.params.length) return this.params[index];
    let low = 0;
    for (let high = this.runEnds.length - 1; low < high; ) {
      const middle = (low + high) >> 1;
      if (index < this.runEnds[middle]) high = middle;
      else low = middle + 1;
    }
    return this.runTypes[low];
  }
}
