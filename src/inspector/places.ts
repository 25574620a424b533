import type { Place } from "./report.ts";

/** Numbers the places that a report's rows refer to. */
export class PlaceTable {
  readonly places: Place[] = [];
  private readonly files = new Map<object, number>();
  private readonly indices = new Map<string, number>();

  indexOf(owner: object, line: number, column: number): number {
    const file = this.files.get(owner) ?? this.files.size;
    this.files.set(owner, file);
    const key = `${file}:${line}:${column}`;
    const index = this.indices.get(key) ?? this.places.push({ file, line, column }) - 1;
    this.indices.set(key, index);
    return index;
  }
}
