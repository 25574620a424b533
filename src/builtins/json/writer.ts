import { lengthOf, unitAt } from "../../regexp/host-text.ts";
import type { Realm } from "../../runtime/realm.ts";
import { StringBuilder } from "../../runtime/strings.ts";
import type { JSString } from "../../runtime/values.ts";
import { Char } from "./scanner.ts";

const CHUNK_LENGTH = 1 << 11;
/** Longer text is appended whole. Shorter text is copied, which is faster than joining many small pieces. */
const MAX_COPIED_LENGTH = 96;
const QUOTED_SLICE_LENGTH = 1 << 16;
const FIRST_SURROGATE = 0xd800;

/** Gathers JSON text, and pays for it a chunk at a time. */
export class Writer {
  /** The code units not yet given to the builder are those before `count`. */
  private readonly units: number[] = [];
  private count = 0;
  private readonly realm: Realm;
  private readonly builder: StringBuilder;

  constructor(realm: Realm) {
    this.realm = realm;
    this.builder = realm.root(new StringBuilder(realm));
  }

  writeChar(char: Char): void {
    this.put(this.count++, char);
  }

  write(text: string): void {
    const { count } = this;
    if (lengthOf(text) > MAX_COPIED_LENGTH) {
      this.flush();
      this.append(text);
      return;
    }
    for (let index = 0; index < lengthOf(text); index++) this.put(count + index, unitAt(text, index));
    this.count = count + lengthOf(text);
  }

  /** https://tc39.es/ecma262/#sec-quotejsonstring */
  writeQuoted(text: string): void {
    this.writeChar(Char.Quote);
    const { count } = this;
    let index = 0;
    for (; lengthOf(text) <= MAX_COPIED_LENGTH && index < lengthOf(text); index++) {
      const char = unitAt(text, index);
      if (char < Char.Space || char === Char.Quote || char === Char.Backslash || char >= FIRST_SURROGATE) break;
      this.put(count + index, char);
    }
    this.count = count + index;
    while (index < lengthOf(text)) {
      let end = Math.min(index + QUOTED_SLICE_LENGTH, lengthOf(text));
      if ((text.codePointAt(end - 1) as number) > 0xffff) end++;
      this.write(JSON.stringify(text.slice(index, end)).slice(1, -1));
      index = end;
    }
    this.writeChar(Char.Quote);
  }

  /** Call it between values. */
  flushIfFull(): void {
    if (this.count > CHUNK_LENGTH) this.flush();
  }

  finish(): JSString {
    this.flush();
    return this.builder.finish();
  }

  private put(position: number, unit: number): void {
    const { units } = this;
    if (position < units.length) units[position] = unit;
    else units.push(unit);
  }

  private flush(): void {
    const units = this.count === this.units.length ? this.units : this.units.slice(0, this.count);
    this.count = 0;
    this.append(String.fromCharCode.apply(null, units));
  }

  private append(text: string): void {
    this.realm.meter.charge(lengthOf(text) >> 2);
    this.builder.append(text);
  }
}
