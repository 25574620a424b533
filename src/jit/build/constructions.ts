// `new`, `instanceof` and `super`.

import { constructArray } from "../../builtins/array/constructor.ts";
import { FunctionKind } from "../../bytecode/function-code.ts";
import { forwardedSite } from "../../interpreter/call-steps.ts";
import { adoptArray, createLiteralArray } from "../../interpreter/literals.ts";
import type { Node } from "../../ir/graph.ts";
import { OPS } from "../../ir/ops.ts";
import { isWithin, Type } from "../../ir/types.ts";
import { AccessKind, loadAccess } from "../../runtime/access.ts";
import { type JSArray, resizeDense } from "../../runtime/array-storage.ts";
import type { Executable } from "../../runtime/executable.ts";
import { emptyList, mapToList } from "../../runtime/host-lists.ts";
import { expectedPropertyCount, instanceShape } from "../../runtime/instance-shapes.ts";
import { findOwn, readProperty } from "../../runtime/named-properties.ts";
import { getPrototypeOf } from "../../runtime/objects.ts";
import { isInstanceOf } from "../../runtime/operators.ts";
import { Flags } from "../../runtime/property.ts";
import { isPlainName } from "../../runtime/property-keys.ts";
import type { Realm } from "../../runtime/realm.ts";
import { Seen, type Site } from "../../runtime/site.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import {
  type Closure,
  HOLE,
  isClosure,
  isObject,
  type JSFunction,
  type JSObject,
  type NativeObject,
  type Value,
} from "../../runtime/values.ts";
import { FRAME_OPS } from "../frame-ops.ts";
import { constructAt, ownReceiver, startConstruction, tryInheritsFrom } from "../helpers.ts";
import type { Builder, Case } from "./builder.ts";
import { callClosure, codeCase, MAX_DISPATCHED_TARGETS, MAX_POSITIONAL, newList, spreadList } from "./calls.ts";
import type { Outcome } from "./path.ts";
import { loadCell, loadFromConstant, loadThrough } from "./properties.ts";
import { checkShapes, constantObject, expectedShapes, identityCase, learnShape, pin } from "./shapes.ts";
import { freshValues } from "./spread.ts";
import { buildArray } from "./variables.ts";

/** The one function that `value` is, or has always been. `pin` makes sure of it. */
function onlyFunction(value: Node, site: Site): JSFunction | null {
  if (value.root.isConstant) return value.root.type === Type.Callable ? (value.root.data as JSFunction) : null;
  return site.targets?.length === 1 && !(site.seen & (Seen.Generic | Seen.ManyClosures)) ? site.targets[0] : null;
}

/** The object in a function's `prototype`, checked. */
export function pinPrototype(builder: Builder, maker: JSFunction): JSObject | null {
  const property = maker.shape.exotic === null ? findOwn(maker, "prototype") : undefined;
  const prototype =
    property === undefined || property.flags & Flags.Accessor ? undefined : readProperty(maker, property);
  if (property === undefined || !isObject(prototype)) return null;
  const loaded =
    loadFromConstant(builder, maker, "prototype") ??
    builder.add(OPS.LoadSlot, [checkShapes(builder, builder.constant(maker), [maker.shape])], property);
  pin(builder, loaded, prototype);
  return prototype;
}

function newArrayOf(realm: Realm, origin: Site, maker: NativeObject, value: Value): JSObject {
  if (typeof value !== "number" || value >>> 0 !== value)
    return adoptArray(realm, origin, constructArray(realm, [value], maker, maker) as JSArray);
  // It takes its kind while it is empty, so that no hole is converted.
  const array = createLiteralArray(realm, origin, emptyList());
  resizeDense(realm, array, value >>> 0);
  return array;
}

/** `super.name`, where the object to read from is a constant. */
export function buildSuperProperty(builder: Builder, parent: Node, key: Node, receiver: Node): Outcome[] | null {
  const holder = builder.speculates ? constantObject(parent) : null;
  const name = key.root.isConstant ? key.root.data : null;
  if (holder === null || !isPlainName(name)) return null;
  const folded = loadFromConstant(builder, holder, name);
  if (folded !== null) return builder.done(folded);
  const access = holder.shape.dictionary === null ? null : loadAccess(builder.realm, holder.shape, name);
  return access?.kind === AccessKind.Accessor ? loadThrough(builder, receiver, [access]) : null;
}

function constructKnown(
  builder: Builder,
  site: Site,
  callee: Node,
  newTarget: Node,
  values: readonly Node[],
): Outcome[] | null {
  const target = builder.speculates ? onlyFunction(callee, site) : null;
  if (
    target?.data.definition?.construct === constructArray &&
    target.data.realm === builder.realm &&
    newTarget.root === callee.root &&
    values.length <= 1
  ) {
    pin(builder, callee, target);
    const origin = forwardedSite(site);
    return builder.done(
      values.length === 0
        ? buildArray(builder, origin, [])
        : builder.callEngine(newArrayOf, [origin, target, values[0]], Type.Object),
    );
  }
  if (target === null || !target.data.isConstructor || target.data.realm !== builder.realm) return null;
  if (!isClosure(target)) {
    const pinned = pin(builder, callee, target);
    const inputs = [newList(builder, values), newTarget.root === callee.root ? pinned : newTarget, pinned];
    const data = { realm: builder.realm, call: (target as NativeObject).data.definition.construct };
    return builder.done(builder.call(FRAME_OPS.CallRuntime, inputs, data, Type.AnyObject));
  }
  const executable = target.data;
  const isDerived = executable.template.kind === FunctionKind.DerivedConstructor;
  const isOwnTarget = newTarget.root === callee.root;
  const maker = isOwnTarget ? target : onlyFunction(newTarget, forwardedSite(site));
  if (!isDerived && maker === null) return null;
  const pinned = pin(builder, callee, target);
  let receiver = builder.constant(HOLE);
  if (!isDerived && maker !== null) {
    if (!isOwnTarget) pin(builder, newTarget, maker);
    const prototype = pinPrototype(builder, maker);
    if (prototype === null) return null;
    const shape = instanceShape(builder.realm, prototype, expectedPropertyCount(target, maker));
    builder.checkpoint();
    receiver = builder.add(OPS.NewObject, [], shape);
    learnShape(builder, receiver, shape);
  }
  const knownTarget = isOwnTarget ? pinned : isDerived || maker === null ? newTarget : builder.constant(maker);
  const returns = callClosure(builder, executable, { callee: pinned, receiver, values, newTarget: knownTarget });
  return constructed(builder, returns, receiver);
}

/** What `new` gives, for each way that the constructor returns. A derived one has no receiver, and returns an object. */
function constructed(builder: Builder, returns: readonly Outcome[], receiver: Node): Outcome[] {
  return returns.flatMap(({ path, value }) => {
    builder.current = path;
    if (isWithin(value.type, Type.AnyObject)) return builder.done(value);
    if (receiver.type === Type.Hole) return builder.done(builder.refine(value, Type.AnyObject));
    if (!(value.type & Type.AnyObject)) return builder.done(receiver);
    const chosen = builder.add(OPS.Select, [builder.isType(value, Type.AnyObject), value, receiver]);
    return builder.done(builder.refine(chosen, Type.AnyObject));
  });
}

/** For the classes that one factory makes, which share their code and differ in their prototypes. */
function sharedCodeCase(builder: Builder, callee: Node, executable: Executable, values: readonly Node[]): Case {
  return codeCase(builder, callee, executable, (checked) => {
    const receiver =
      executable.template.kind === FunctionKind.DerivedConstructor
        ? builder.constant(HOLE)
        : builder.callEngine(ownReceiver, [checked], Type.Object);
    const returns = callClosure(builder, executable, { callee: checked, receiver, values, newTarget: checked });
    return constructed(builder, returns, receiver);
  });
}

/** Any closure is entered with no list of arguments. */
function constructAny(builder: Builder, callee: Node, values: readonly Node[], general: () => Outcome[]): Outcome[] {
  const started = builder.callEngine(startConstruction, [callee], Type.Object | Type.Hole | Type.Undefined);
  return builder.ifElse(builder.isType(started, Type.Undefined), general, () => {
    const receiver = builder.refine(started, Type.Object | Type.Hole);
    const result = builder.call(OPS.Call, [builder.refine(callee, Type.Callable), receiver, ...values], null);
    return constructed(builder, builder.done(result), receiver);
  });
}

export function buildConstruct(builder: Builder, isSpread: boolean): Outcome[] {
  const [site, callee, newTarget] = [builder.site(2), builder.read(3), builder.read(4)];
  const values = isSpread ? freshValues(builder, builder.read(5)) : builder.readList(5);
  const general = (): Outcome[] => {
    const list = values === null ? spreadList(builder, builder.read(5)) : newList(builder, values);
    return builder.done(builder.callEngine(constructAt, [site, callee, newTarget, list], Type.AnyObject));
  };
  if (values === null || values.length > MAX_POSITIONAL) return general();
  const specialized = constructKnown(builder, site, callee, newTarget, values);
  if (specialized !== null) return specialized;
  if (!builder.speculates || newTarget.root !== callee.root || callee.root.isConstant || !(callee.type & Type.Callable))
    return general();

  // Feedback may name other functions, which must not be inlined with this one's scope.
  if (callee.root.op === OPS.NewClosure) {
    const executable = callee.root.inputs[1].data as Executable;
    return executable.isConstructor ? sharedCodeCase(builder, callee, executable, values).build(callee) : general();
  }
  const targets = site.targets ?? [];
  if (site.seen & Seen.Generic || targets.length > MAX_DISPATCHED_TARGETS)
    return constructAny(builder, callee, values, general);
  const isDirect = ({ data }: Closure): boolean => data.isConstructor && data.realm === builder.realm;
  const cases = mapToList(targets.filter(isClosure).filter(isDirect), (target): Case => {
    if (site.seen & Seen.ManyClosures) return sharedCodeCase(builder, callee, target.data, values);
    const known = builder.constant(target);
    return identityCase(
      builder,
      callee,
      target,
      () => constructKnown(builder, site, known, known, values) ?? general(),
    );
  });
  return builder.dispatch(cases, cases.length > 0 && cases.length === targets.length ? null : general);
}

export function buildInstanceOf(builder: Builder): Outcome[] {
  const [value, makerValue, site] = [builder.read(2), builder.read(3), builder.site(4)];
  const { realm } = builder;
  const general = (): Outcome[] => builder.done(builder.callEngine(isInstanceOf, [value, makerValue], Type.Boolean));
  const maker = builder.speculates ? onlyFunction(makerValue, site) : null;
  if (maker === null || maker.data.definition?.target || findOwn(maker, "prototype") === undefined) return general();
  const check = loadAccess(realm, maker.shape, SYMBOLS.hasInstance);
  if (check.kind !== AccessKind.Dictionary || check.property.value !== realm.forwarders.hasInstance) return general();
  const pinned = pin(builder, makerValue, maker);
  if (maker.shape.dictionary === null) checkShapes(builder, pinned, [maker.shape]);
  pin(builder, loadCell(builder, check), realm.forwarders.hasInstance);
  const prototype = pinPrototype(builder, maker);
  if (prototype === null) return general();
  if (!(value.type & Type.AnyObject)) return builder.done(builder.constant(false));
  if (builder.path.shapeOf(value)?.prototype === prototype && builder.path.shapeOf(value)?.exotic === null)
    return builder.done(builder.constant(true));
  const answer = builder.add(
    OPS.CallReader,
    [value, builder.constant(prototype)],
    tryInheritsFrom,
    Type.Boolean | Type.Undefined,
  );
  return builder.done(builder.checkType(answer, Type.Boolean));
}

export function buildGetPrototype(builder: Builder): Node {
  const object = builder.read(2);
  const shapes = expectedShapes(builder, object, builder.site(3));
  const [first] = shapes ?? [];
  if (shapes === null || first === undefined || shapes.some(({ prototype }) => prototype !== first.prototype)) {
    return builder.add(
      OPS.CallReader,
      [builder.constant(builder.realm), object],
      getPrototypeOf,
      Type.AnyObject | Type.Null,
    );
  }
  checkShapes(builder, constantObject(object) === null ? object : object.root, shapes);
  return builder.constant(first.prototype);
}
