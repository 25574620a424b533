// The methods that call back for each element, as one `Driver`.
import type { Driver } from "../../runtime/driver.ts";
import type { Frame } from "../../runtime/frame.ts";
import { listOf } from "../../runtime/host-lists.ts";
import { createDataPropertyOrThrow, lengthOfArrayLike } from "../../runtime/objects.ts";
import { indexToKey } from "../../runtime/property-keys.ts";
import type { Realm } from "../../runtime/realm.ts";
import { argumentAt, HOLE, isObject, type JSFunction, type JSObject, type Value } from "../../runtime/values.ts";
import { createFrameThrough } from "../function/forwarding.ts";
import { isArray } from "../proxy/is-array.ts";
import { flattenInto } from "./copiers.ts";
import { elementAt, elementOrHole } from "./elements.ts";
import { CALLBACK_COST } from "./shared-methods.ts";
import { arraySpeciesCreate } from "./species.ts";

// biome-ignore format: a row reads better than a column
export const DRIVEN_METHODS = ["forEach", "every", "some", "find", "findIndex", "map", "filter", "flatMap", "reduce"] as const;
export type DrivenMethod = (typeof DRIVEN_METHODS)[number];

export class CallbackDriver implements Driver {
  private readonly realm: Realm;
  private readonly method: DrivenMethod;
  private readonly object: JSObject;
  private readonly callback: JSFunction;
  private readonly thisArgument: Value;
  private length = 0;
  private index = -1;
  private element: Value = undefined;
  /** What the call gives if it reaches the end. `HOLE` while `reduce` has no first value. */
  private outcome: Value;
  /** How many elements `filter` or `flatMap` has written. */
  private count = 0;

  /** The first of `values` `leadsToPlainClosure`. */
  constructor(realm: Realm, method: DrivenMethod, object: JSObject, values: Value[]) {
    this.realm = realm;
    this.method = method;
    this.object = object;
    this.callback = values[0] as JSFunction;
    this.thisArgument = method === "reduce" ? undefined : argumentAt(values, 1);
    this.outcome = values.length > 1 ? values[1] : HOLE;
  }

  start(): Frame | Value {
    const { realm, method, object } = this;
    this.length = lengthOfArrayLike(realm, object);
    if (method === "map") this.outcome = arraySpeciesCreate(realm, object, this.length);
    else if (method === "filter" || method === "flatMap") this.outcome = arraySpeciesCreate(realm, object, 0);
    else if (method === "every" || method === "some") this.outcome = method === "every";
    else if (method !== "reduce") this.outcome = method === "findIndex" ? -1 : undefined;
    return this.callNext();
  }

  resume(result: Value): Frame | Value {
    switch (this.method) {
      case "every":
        return result ? this.callNext() : false;
      case "some":
        return result ? true : this.callNext();
      case "find":
        return result ? this.element : this.callNext();
      case "findIndex":
        return result ? this.index : this.callNext();
      case "map":
        this.write(this.index, result);
        break;
      case "filter":
        if (result) this.write(this.count++, this.element);
        break;
      case "flatMap":
        this.writeFlat(result);
        break;
      case "reduce":
        this.outcome = result;
    }
    return this.callNext();
  }

  private callNext(): Frame | Value {
    const { realm, method, object } = this;
    const read = method === "find" || method === "findIndex" ? elementAt : elementOrHole;
    while (++this.index < this.length) {
      realm.meter.charge(CALLBACK_COST);
      this.element = read(realm, object, this.index);
      if (this.element === HOLE) continue;
      if (this.outcome === HOLE) {
        this.outcome = this.element;
        continue;
      }
      const values = listOf<Value>(this.element, this.index, object);
      if (method === "reduce") values.unshift(this.outcome);
      return createFrameThrough(realm, { callee: this.callback, receiver: this.thisArgument, values });
    }
    if (this.outcome === HOLE) throw realm.typeError("Reduce of empty array with no initial value");
    return this.outcome;
  }

  private write(index: number, value: Value): void {
    createDataPropertyOrThrow(this.realm, this.outcome as JSObject, indexToKey(index), value);
  }

  private writeFlat(value: Value): void {
    const { realm } = this;
    if (isObject(value) && isArray(realm, value))
      this.count = flattenInto(realm, this.outcome as JSObject, this.count, value, lengthOfArrayLike(realm, value), 0);
    else this.write(this.count++, value);
  }
}
