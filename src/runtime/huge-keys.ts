// The host hashes huge text by its length alone, so a lookup compares it with every key of that length in the table.
// Such keys stay out of shapes and caches, and once many share a length, the meter reads the clock at every step.
import { lengthOf } from "../regexp/host-text.ts";
import { MAX_NAME_LENGTH } from "../syntax/source.ts";
import type { NamedKey } from "./values.ts";

export const MAX_HOST_HASHED_LENGTH = MAX_NAME_LENGTH;
/** What the host compares in a few milliseconds. */
const TOLERATED_CHARACTERS = 2 ** 25;

export function isHugeKey(key: NamedKey): key is string {
  return typeof key === "string" && lengthOf(key) > MAX_HOST_HASHED_LENGTH;
}

export class HugeKeys {
  private readonly countsByLength = new Map<number, number>();
  /** To look each of them up once, were they all in one table. */
  private comparedCharacters = 0;

  get areCrowded(): boolean {
    return this.comparedCharacters > TOLERATED_CHARACTERS;
  }

  add({ length }: string): void {
    const count = this.countsByLength.get(length) ?? 0;
    this.countsByLength.set(length, count + 1);
    this.comparedCharacters += count * length;
  }
}
