// The engine walks plain arrays by index, and makes one of these only for a guest that could see it.
import { ObjectClass } from "./object-class.ts";
import { createSpecial } from "./prototypes.ts";
import type { Realm } from "./realm.ts";
import type { JSObject } from "./values.ts";

export const enum IterationKind {
  Keys,
  Values,
  Entries,
}

export class ArrayIteratorState {
  /** `null` once it has ended. */
  target: JSObject | null;
  index: number;
  readonly kind: IterationKind;

  constructor(target: JSObject, index: number, kind: IterationKind) {
    this.target = target;
    this.index = index;
    this.kind = kind;
  }
}

export const ARRAY_ITERATOR = new ObjectClass<ArrayIteratorState>("Array Iterator");

export function createArrayIterator(realm: Realm, target: JSObject, kind: IterationKind, index = 0): JSObject {
  const state = new ArrayIteratorState(target, index, kind);
  return createSpecial(realm, ARRAY_ITERATOR, realm.arrayIteration.prototype, state);
}
