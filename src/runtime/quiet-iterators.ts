// What the engine may do directly with the iterators of arrays, strings, Maps and Sets. A quiet operation runs no guest
// code and no census, costs no fuel, and does not throw to the guest.
import type { Meter } from "../limits/meter.ts";
import { allocateSpecial, Capacity, NO_VALUES, WORD_BYTES } from "./layouts.ts";
import { rootShape } from "./prototypes.ts";
import type { Realm } from "./realm.ts";
import type { AnyClass, Shape } from "./shape.ts";
import type { JSObject, Value } from "./values.ts";

/** With its state, and a table's cursor. */
const ITERATOR_BYTES = 22 * WORD_BYTES;

/** What a method such as `entries` does, once it has its receiver. */
export interface IteratorOpener<Receiver = never> {
  /** The class of receivers that need no check or conversion. `null` for strings. */
  readonly owner: AnyClass | null;
  readonly iteratorClass: AnyClass;
  /** The name of the iterators' prototype. */
  readonly prototype: string;
  /** Gives an iterator's `data`. */
  readonly start: (receiver: Receiver) => unknown;
}

/** The steps of one `next`. */
export interface QuietSteps<Iterator = never> {
  /** Whether the coming step is quiet. The other functions take only such a receiver. */
  readonly isQuiet: (receiver: JSObject) => boolean;
  /** Gives the value, or `HOLE` at the end. */
  readonly step: (realm: Realm, iterator: Iterator) => Value;
  readonly pairs: PairSteps<Iterator> | null;
  /** Takes up to `most` steps at once, and gives their values. If they find the end, so will the next step. */
  readonly takeSteps: (realm: Realm, iterator: Iterator, most: number) => Value[];
}

/** A step of `entries` in two halves, so that compiled code need not make the pair. */
export interface PairSteps<Iterator = never> {
  readonly givesPairs: (iterator: Iterator) => boolean;
  /** Gives the key, or `HOLE` at the end. */
  readonly stepToKey: (realm: Realm, iterator: Iterator) => Value;
  /** Only just after `stepToKey` has given a key. */
  readonly lastValue: (iterator: Iterator) => Value;
}

export function iteratorShape(realm: Realm, { iteratorClass, prototype }: IteratorOpener): Shape {
  return rootShape(realm, iteratorClass, realm.intrinsic(prototype), Capacity.Special);
}

export function allocateIterator(meter: Meter, shape: Shape, data: unknown): JSObject {
  meter.allocate(ITERATOR_BYTES);
  return allocateSpecial(shape, NO_VALUES, data);
}

export function openIterator<Receiver>(realm: Realm, opener: IteratorOpener<Receiver>, receiver: Receiver): JSObject {
  return allocateIterator(realm.meter, iteratorShape(realm, opener), opener.start(receiver));
}
