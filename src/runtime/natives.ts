import { unboxed } from "../bytecode/canonical.ts";
import { lengthOf } from "../regexp/host-text.ts";
import type { Census } from "./census.ts";
import { unfinishedShape } from "./closures.ts";
import { CallForm, type Entry } from "./executable.ts";
import { listOf } from "./host-lists.ts";
import { allocateSpecial, NO_VALUES } from "./layouts.ts";
import { ObjectClass } from "./object-class.ts";
import type { IteratorOpener, QuietSteps } from "./quiet-iterators.ts";
import type { Realm } from "./realm.ts";
import type { Shape } from "./shape.ts";
import { MAX_SHORT_STRING_LENGTH, makeString } from "./strings.ts";
import { argumentAt, type JSFunction, type JSObject, Kind, type NativeObject, type Value } from "./values.ts";

/** `realm` is the function's own. The receiver and the arguments are rooted, and so is what it roots until it returns. */
export type FixedCall = (
  realm: Realm,
  receiver: Value,
  first: Value,
  second: Value,
  third: Value,
  fourth: Value,
) => Value;
/** Read `values` with `argumentAt`, or below its length. The list is the callee's to keep. */
export type ListCall = (realm: Realm, receiver: Value, values: Value[], callee: NativeObject) => Value;
export type ConstructCall = (realm: Realm, values: Value[], newTarget: JSFunction, callee: NativeObject) => JSObject;

/** What a native function does. Static, and shared by all realms. */
export interface NativeDefinition {
  readonly name: string;
  readonly length: number;
  /** Exactly one of these two is set. */
  readonly call: FixedCall | null;
  readonly callList: ListCall | null;
  readonly construct: ConstructCall | null;
  /** A quicker way in for a caller that passes its arguments by position. */
  readonly entry: Entry | null;
  /** Of a bound function or a proxy: the function that it stands for. */
  readonly target: ((realm: Realm, callee: JSFunction) => JSFunction) | null;
  /** Of an iterator's `next`: the same step with no result object. Gives the value, or `HOLE` at the end. */
  readonly step: ((realm: Realm, receiver: Value) => Value) | null;
  readonly quietSteps: QuietSteps | null;
  /** Of a method that makes an iterator. */
  readonly opener: IteratorOpener | null;
}

export function defineNative(name: string, length: number, parts: Partial<NativeDefinition>): NativeDefinition {
  return {
    name,
    length,
    call: null,
    callList: null,
    construct: null,
    entry: null,
    target: null,
    step: null,
    quietSteps: null,
    opener: null,
    ...parts,
  };
}

const NATIVE_BYTES = 136;

/** The `data` of a native function. */
export class NativeFunction {
  readonly entry: Entry;
  readonly realm: Realm;
  /** These three start as the definition says. A bound function or a proxy sets its own, before any guest sees it. */
  isConstructor: boolean;
  readonly definition: NativeDefinition;
  readonly callForm: CallForm;
  name: string;
  length: number;

  constructor(realm: Realm, definition: NativeDefinition) {
    this.entry = definition.entry ?? ((definition.call === null ? enterListNative : enterFixedNative) as Entry);
    this.realm = realm;
    this.isConstructor = definition.construct !== null;
    this.definition = definition;
    this.callForm = definition.call === null ? CallForm.None : CallForm.Positional;
    this.name = definition.name;
    this.length = definition.length;
  }

  trace(census: Census): void {
    census.add(NATIVE_BYTES + this.name.length);
    census.visit(this.realm);
  }
}

export const NATIVE = new ObjectClass<NativeFunction, unknown[]>("Function", null, Kind.Native);

/** `captured` is its state, found again as `callee.elements`. State in a host closure would hide from the census. */
export function createNative(
  realm: Realm,
  definition: NativeDefinition,
  captured: unknown[] = NO_VALUES,
  shape: Shape = realm.nativeShape,
): NativeObject {
  realm.meter.allocate(NATIVE_BYTES + 64);
  return allocateSpecial(shape, captured, new NativeFunction(realm, definition));
}

export function nativeShapeFor(realm: Realm, prototype: JSObject | null): Shape {
  return unfinishedShape(realm, NATIVE, prototype);
}

/** The standard's Abstract Closure. Gives a maker of guest functions, each with its own `state`. */
export function defineClosure<State>(
  name: string,
  length: number,
  body: (realm: Realm, state: State, values: Value[], receiver: Value) => Value,
): (realm: Realm, state: State) => NativeObject {
  const callList: ListCall = (realm, receiver, values, callee) =>
    body(realm, callee.elements[0] as State, values, receiver);
  const definition = defineNative(name, length, { callList });
  return (realm, state) => createNative(realm, definition, listOf(state));
}

export function enterFixedNative(
  callee: NativeObject,
  receiver: Value,
  _count: number,
  first?: Value,
  second?: Value,
  third?: Value,
  fourth?: Value,
): Value {
  const { realm, definition } = callee.data;
  const { stack } = realm;
  const mark = stack.rootCount;
  if (typeof receiver === "object") stack.root(receiver);
  if (typeof first === "object") stack.root(first);
  if (typeof second === "object") stack.root(second);
  if (typeof third === "object") stack.root(third);
  if (typeof fourth === "object") stack.root(fourth);
  const result = (definition.call as FixedCall)(realm, receiver, first, second, third, fourth);
  stack.rootCount = mark;
  return checkedResult(realm, result);
}

export function enterListNative(callee: NativeObject, receiver: Value, _count: number, ...values: Value[]): Value {
  return callNative(callee, receiver, values);
}

export function callNative(callee: NativeObject, receiver: Value, values: Value[]): Value {
  const { realm, definition } = callee.data;
  if (definition.callList === null) {
    return enterFixedNative(
      callee,
      receiver,
      values.length,
      argumentAt(values, 0),
      argumentAt(values, 1),
      argumentAt(values, 2),
      argumentAt(values, 3),
    );
  }
  const { stack } = realm;
  const mark = stack.rootCount;
  stack.root(callee);
  stack.root(receiver);
  stack.root(values);
  const result = definition.callList(realm, receiver, values, callee);
  stack.rootCount = mark;
  return checkedResult(realm, result);
}

/** So a built-in may return host text of any length. */
export function checkedResult(realm: Realm, result: Value): Value {
  return typeof result === "string" && lengthOf(result) > MAX_SHORT_STRING_LENGTH
    ? makeString(realm, result)
    : unboxed(result);
}
