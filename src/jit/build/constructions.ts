// `new`, `instanceof` and `super`.

import { constructArray } from "../../builtins/array/constructor.ts";
import { FunctionKind } from "../../bytecode/function-code.ts";
import { forwardedSite } from "../../interpreter/call-steps.ts";
import { adoptArray } from "../../interpreter/literals.ts";
import type { Node } from "../../ir/graph.ts";
import { OPS } from "../../ir/ops.ts";
import { isWithin, Type } from "../../ir/types.ts";
import { AccessKind, loadAccess } from "../../runtime/access.ts";
import type { JSArray } from "../../runtime/array-storage.ts";
import { expectedPropertyCount } from "../../runtime/calls.ts";
import { mapToList } from "../../runtime/host-lists.ts";
import { findOwn, readProperty } from "../../runtime/named-properties.ts";
import { getPrototypeOf } from "../../runtime/objects.ts";
import { isInstanceOf } from "../../runtime/operators.ts";
import { Flags } from "../../runtime/property.ts";
import { isPlainName } from "../../runtime/property-keys.ts";
import { instanceShape } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { Seen, type Site } from "../../runtime/site.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import {
  HOLE,
  isClosure,
  isObject,
  type JSFunction,
  type JSObject,
  type NativeObject,
  type Value,
} from "../../runtime/values.ts";
import { constructAt, tryInheritsFrom } from "../helpers.ts";
import type { Builder, Case } from "./builder.ts";
import { callClosure, MAX_DISPATCHED_TARGETS, MAX_POSITIONAL, newList, spreadList } from "./calls.ts";
import type { Outcome } from "./path.ts";
import { loadCell, loadFromConstant } from "./properties.ts";
import { checkShapes, constantObject, expectedShapes, learnShape } from "./shapes.ts";
import { freshValues } from "./spread.ts";
import { buildArray } from "./variables.ts";

/** The one function that `value` is, or has always been. `pin` makes sure of it. */
function onlyFunction(value: Node, site: Site): JSFunction | null {
  if (value.root.isConstant) return value.root.type === Type.Callable ? (value.root.data as JSFunction) : null;
  return site.targets?.length === 1 && !(site.seen & (Seen.Generic | Seen.ManyClosures)) ? site.targets[0] : null;
}

function pin(builder: Builder, value: Node, expected: unknown): Node {
  const constant = builder.constant(expected);
  if (value.root !== constant) builder.guard(OPS.CheckValue, [value, constant]);
  return constant;
}

/** The object in a function's `prototype`, checked. */
function pinPrototype(builder: Builder, maker: JSFunction): JSObject | null {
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
  return adoptArray(realm, origin, constructArray(realm, [value], maker, maker) as JSArray);
}

/** `super.name`, where it is a constant. */
export function foldSuperProperty(builder: Builder, parent: Node, key: Node): Node | null {
  const holder = builder.speculates ? constantObject(parent) : null;
  const name = key.root.isConstant ? key.root.data : null;
  return holder !== null && isPlainName(name) ? loadFromConstant(builder, holder, name) : null;
}

function constructKnown(
  builder: Builder,
  site: Site,
  callee: Node,
  newTarget: Node,
  values: readonly Node[],
): Outcome[] | null {
  const target = builder.speculates && values.length <= MAX_POSITIONAL ? onlyFunction(callee, site) : null;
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
  if (!isClosure(target) || !target.data.isConstructor || target.data.realm !== builder.realm) return null;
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
  return callClosure(builder, executable, { callee: pinned, receiver, values, newTarget: knownTarget }).flatMap(
    ({ path, value }) => {
      builder.current = path;
      if (isDerived || isWithin(value.type, Type.AnyObject))
        return builder.done(isWithin(value.type, Type.AnyObject) ? value : builder.refine(value, Type.AnyObject));
      if (!(value.type & Type.AnyObject)) return builder.done(receiver);
      return builder.done(
        builder.refine(
          builder.add(OPS.Select, [builder.isType(value, Type.AnyObject), value, receiver]),
          Type.AnyObject,
        ),
      );
    },
  );
}

export function buildConstruct(builder: Builder, isSpread: boolean): Outcome[] {
  const [site, callee, newTarget] = [builder.site(2), builder.read(3), builder.read(4)];
  const values = isSpread ? freshValues(builder, builder.read(5)) : builder.readList(5);
  const general = (): Outcome[] => {
    const list = values === null ? spreadList(builder, builder.read(5)) : newList(builder, values);
    return builder.done(builder.callEngine(constructAt, [site, callee, newTarget, list], Type.AnyObject));
  };
  if (values === null) return general();
  const specialized = constructKnown(builder, site, callee, newTarget, values);
  if (specialized !== null) return specialized;

  const isPolymorphic = builder.speculates && newTarget.root === callee.root && !callee.root.isConstant;
  const targets = isPolymorphic && !(site.seen & (Seen.Generic | Seen.ManyClosures)) ? (site.targets ?? []) : [];
  if (targets.length < 2 || targets.length > MAX_DISPATCHED_TARGETS) return general();
  const cases = mapToList(targets.filter(isClosure), (target): Case => {
    const expected = builder.constant(target);
    return {
      test: () => builder.add(OPS.Identical, [callee, expected]),
      check: () => pin(builder, callee, target),
      refine: () => expected,
      build: () => constructKnown(builder, site, expected, expected, values) ?? general(),
    };
  });
  return builder.dispatch(cases, cases.length === targets.length ? null : general);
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
