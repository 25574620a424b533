// The lazy methods of Iterator.prototype.
import { appendToList, createArray, type JSArray } from "../../runtime/array-storage.ts";
import { requireCallable } from "../../runtime/conversions.ts";
import { method, type PropertyDefinition } from "../../runtime/definitions.ts";
import { emptyList } from "../../runtime/host-lists.ts";
import { closeAfterThrow, type IteratorRecord, iteratorClose, iteratorStepValue } from "../../runtime/iteration.ts";
import { createDataPropertyOrThrow } from "../../runtime/objects.ts";
import type { Realm } from "../../runtime/realm.ts";
import { HOLE, type JSFunction, type Value } from "../../runtime/values.ts";
import { callOrClose, openReceiver, requireGroupSize, toCount } from "./arguments.ts";
import { createHelper, getIteratorFlattenable, type Helper, iteratorSkip, STEP_FUEL } from "./helper-objects.ts";

abstract class Adapter<Argument> implements Helper {
  protected readonly source: IteratorRecord;
  protected readonly argument: Argument;
  /** How many values it has taken. */
  protected count = 0;

  constructor(source: IteratorRecord, argument: Argument) {
    this.source = source;
    this.argument = argument;
  }

  abstract step(realm: Realm): Value;

  close(realm: Realm): void {
    if (!this.source.isDone) iteratorClose(realm, this.source.iterator);
  }

  /** The source's next value, for a step that may take many. */
  protected pull(realm: Realm): Value {
    realm.meter.charge(STEP_FUEL);
    return this.source.isDone ? HOLE : iteratorStepValue(realm, this.source);
  }
}

class Mapping extends Adapter<JSFunction> {
  step(realm: Realm): Value {
    const value = iteratorStepValue(realm, this.source);
    return value === HOLE ? HOLE : callOrClose(realm, this.source, this.argument, value, this.count++);
  }
}

class Filtering extends Adapter<JSFunction> {
  step(realm: Realm): Value {
    for (;;) {
      const value = this.pull(realm);
      if (value === HOLE || callOrClose(realm, this.source, this.argument, value, this.count++)) return value;
    }
  }
}

class Taking extends Adapter<number> {
  step(realm: Realm): Value {
    if (this.count++ < this.argument) return iteratorStepValue(realm, this.source);
    this.close(realm);
    return HOLE;
  }
}

class Dropping extends Adapter<number> {
  step(realm: Realm): Value {
    for (; this.count < this.argument; this.count++) {
      realm.meter.charge(STEP_FUEL);
      if (!iteratorSkip(realm, this.source)) return HOLE;
    }
    return iteratorStepValue(realm, this.source);
  }
}

class Flattening extends Adapter<JSFunction> {
  private inner: IteratorRecord | null = null;

  step(realm: Realm): Value {
    for (;;) {
      let mapped: Value;
      if (this.inner === null) {
        const outer = this.pull(realm);
        if (outer === HOLE) return HOLE;
        mapped = callOrClose(realm, this.source, this.argument, outer, this.count++);
      }
      try {
        this.inner ??= getIteratorFlattenable(realm, mapped);
        const value = iteratorStepValue(realm, this.inner);
        if (value !== HOLE) return value;
      } catch (thrown) {
        throw closeAfterThrow(realm, this.source.iterator, thrown);
      }
      this.inner = null;
    }
  }

  override close(realm: Realm): void {
    try {
      if (this.inner !== null) iteratorClose(realm, this.inner.iterator);
    } catch (thrown) {
      throw closeAfterThrow(realm, this.source.iterator, thrown);
    }
    super.close(realm);
  }
}

class Chunking extends Adapter<number> {
  step(realm: Realm): Value {
    const chunk = realm.root(createArray(realm));
    let length = 0;
    while (length < this.argument) {
      const value = this.pull(realm);
      if (value === HOLE) break;
      createDataPropertyOrThrow(realm, chunk, length++, value);
    }
    return length === 0 ? HOLE : chunk;
  }
}

class Windowing extends Adapter<{ readonly size: number; readonly isPartialAllowed: boolean }> {
  /** A ring, once it is full. */
  private readonly recent = emptyList();

  step(realm: Realm): Value {
    const { recent } = this;
    const { size, isPartialAllowed } = this.argument;
    if (this.source.isDone) return HOLE;
    do {
      const value = this.pull(realm);
      if (value === HOLE) return isPartialAllowed && this.count > 0 && this.count < size ? this.copy(realm) : HOLE;
      if (this.count < size) {
        appendToList(realm, recent, value);
      } else {
        recent[this.count % size] = value;
      }
    } while (++this.count < size);
    return this.copy(realm);
  }

  private copy(realm: Realm): JSArray {
    const { recent, count } = this;
    const window = realm.root(createArray(realm));
    for (let index = 0; index < recent.length; index++) {
      realm.meter.charge(1);
      createDataPropertyOrThrow(realm, window, index, recent[(count + index) % recent.length]);
    }
    return window;
  }
}

function checkWindow(realm: Realm, size: Value, undersized: Value): { size: number; isPartialAllowed: boolean } {
  const checked = { size: requireGroupSize(realm, size), isPartialAllowed: undersized === "allow-partial" };
  if (checked.isPartialAllowed || undersized === undefined || undersized === "only-full") return checked;
  throw realm.typeError(`${realm.describe(undersized)} is neither "only-full" nor "allow-partial"`);
}

function adapter<Argument>(
  name: string,
  check: (realm: Realm, first: Value, second: Value) => Argument,
  Kind: new (source: IteratorRecord, argument: Argument) => Helper,
): PropertyDefinition {
  return method(name, 1, (realm, receiver, first, second) => {
    const [source, argument] = openReceiver(realm, receiver, name, () => check(realm, first, second));
    return createHelper(realm, new Kind(source, argument));
  });
}

export const ADAPTERS = [
  adapter("map", requireCallable, Mapping),
  adapter("filter", requireCallable, Filtering),
  adapter("take", toCount, Taking),
  adapter("drop", toCount, Dropping),
  adapter("flatMap", requireCallable, Flattening),
  adapter("chunks", requireGroupSize, Chunking),
  adapter("windows", checkWindow, Windowing),
];
