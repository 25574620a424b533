// https://tc39.es/ecma262/#sec-iterator-helper-objects. Each kind of helper is a class, so that its state is in fields.
import { call } from "../../runtime/calls.ts";
import { intrinsic, iteratorNext, method, toStringTag } from "../../runtime/definitions.ts";
import {
  createIteratorResult,
  getIteratorDirect,
  type IteratorRecord,
  requireIteratorResult,
} from "../../runtime/iteration.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import { get, getMethod } from "../../runtime/objects.ts";
import { createSpecial } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import { HOLE, isObject, type JSObject, type Value } from "../../runtime/values.ts";

/** What one value costs, each time a helper or a consumer takes it. */
export const STEP_FUEL = 4;

export interface Helper {
  /** The next value, or `HOLE` at the end. */
  step(realm: Realm): Value;
  /** Closes what it reads from. */
  close(realm: Realm): void;
}

class HelperData {
  /** `null` once it has completed. */
  helper: Helper | null;
  isStarted = false;
  isRunning = false;

  constructor(helper: Helper) {
    this.helper = helper;
  }
}

const HELPER = new ObjectClass<HelperData>("Iterator Helper");

export function createHelper(realm: Realm, helper: Helper): JSObject {
  realm.meter.allocate(64);
  return createSpecial(realm, HELPER, realm.intrinsic("IteratorHelper.prototype"), new HelperData(helper));
}

function requireIdle(realm: Realm, receiver: Value, name: string): HelperData {
  const { data } = HELPER.require(realm, receiver, name);
  if (data.isRunning) throw realm.typeError("Generator is already running");
  return data;
}

function step(realm: Realm, receiver: Value): Value {
  const data = requireIdle(realm, receiver, "Iterator Helper.prototype.next");
  if (data.helper === null) return HOLE;
  data.isStarted = true;
  data.isRunning = true;
  let value: Value = HOLE;
  try {
    realm.meter.charge(STEP_FUEL);
    value = data.helper.step(realm);
    return value;
  } finally {
    data.isRunning = false;
    if (value === HOLE) data.helper = null;
  }
}

function close(realm: Realm, receiver: Value): Value {
  const data = requireIdle(realm, receiver, "Iterator Helper.prototype.return");
  const helper = realm.root(data.helper);
  data.helper = null;
  data.isRunning = data.isStarted;
  try {
    helper?.close(realm);
  } finally {
    data.isRunning = false;
  }
  return createIteratorResult(realm, undefined, true);
}

export const HELPER_PROTOTYPE = intrinsic(
  "IteratorHelper.prototype",
  [iteratorNext(step), method("return", 0, close), toStringTag("Iterator Helper")],
  { parent: "Iterator.prototype" },
);

/** IteratorStep: passes over a value without reading it. False at the end. */
export function iteratorSkip(realm: Realm, record: IteratorRecord): boolean {
  record.isDone = true;
  const result = requireIteratorResult(realm, call(realm, record.next, record.iterator));
  record.isDone = Boolean(get(realm, result, "done"));
  return !record.isDone;
}

/** GetIteratorFlattenable. Of the primitives it takes none, or only strings. */
export function getIteratorFlattenable(realm: Realm, value: Value, isStringTaken = false): IteratorRecord {
  if (!isObject(value) && !isStringTaken) throw realm.typeError(`${realm.describe(value)} is not an iterable object`);
  const open = getMethod(realm, value, SYMBOLS.iterator);
  const iterator = open === undefined ? value : call(realm, open, value);
  if (!isObject(iterator)) throw realm.typeError(`${realm.describe(iterator)} is not an iterator`);
  return getIteratorDirect(realm, iterator);
}
