// Which layout the instances of one prototype get.
import { Capacity, capacityFor, cellBytes } from "./layouts.ts";
import { PLAIN } from "./object-class.ts";
import { becomePrototype, rootShape } from "./prototypes.ts";
import type { Realm } from "./realm.ts";
import type { Shape } from "./shape.ts";
import { type Closure, isClosure, type JSFunction, type JSObject } from "./values.ts";

const RESIZING_FUEL = 100_000;

export function expectedPropertyCount(callee: Closure, newTarget: JSFunction): number {
  const own = callee.data.prepare().expectedPropertyCount;
  return newTarget !== callee && isClosure(newTarget) ? own + newTarget.data.prepare().expectedPropertyCount : own;
}

/**
 * The root for an instance that `new` is making now. Where the constructor's own text may not show all their properties,
 * the first gets the largest layout: that can shrink under the same shapes, but a small one can grow only into new ones.
 * More such instances would reach hot code, which the host would then compile for two layouts.
 */
export function constructedShape(prototype: JSObject, callee: Closure, newTarget: JSFunction): Shape {
  const { realm } = callee.data;
  const dictionary = becomePrototype(realm, prototype);
  // A root that exists already may be a literal's, which must not shrink.
  if (dictionary.roots?.length !== 0 || (callee === newTarget && !callee.data.prepare().sharesThis))
    return instanceShape(realm, prototype, expectedPropertyCount(callee, newTarget));
  dictionary.instanceShape = rootShape(realm, PLAIN, prototype, Capacity.Large);
  dictionary.isRoomy = true;
  return dictionary.instanceShape;
}

/** The root for all later instances. It moves to a larger layout once earlier ones have outgrown theirs. */
export function instanceShape(realm: Realm, prototype: JSObject, expectedCount: number): Shape {
  const dictionary = becomePrototype(realm, prototype);
  const known = dictionary.instanceShape;
  const { isRoomy } = dictionary;
  if (known === null || isRoomy) dictionary.resizableUntilFuel = realm.meter.fuelUsed + RESIZING_FUEL;
  if (known !== null) {
    if (isRoomy) shrink(realm, known, capacityFor(Math.max(expectedCount, known.greatestCount)));
    dictionary.isRoomy = false;
    // Later, feedback has settled on the old shapes, and new ones would cost more than the spilled properties do.
    if (hasRoom(known) || realm.meter.fuelUsed > dictionary.resizableUntilFuel) return known;
  }
  const capacity = capacityFor(known === null ? expectedCount : known.greatestCount);
  dictionary.instanceShape = rootShape(realm, PLAIN, prototype, capacity);
  return dictionary.instanceShape;
}

/** `null` where the choice is still open. */
export function settledShape({ shape: { dictionary } }: JSObject): Shape | null {
  if (dictionary === null || dictionary.instanceShape === null || dictionary.isRoomy) return null;
  return hasRoom(dictionary.instanceShape) ? dictionary.instanceShape : null;
}

/** The root for what `Object.create` makes. */
export function createdShape(realm: Realm, prototype: JSObject | null): Shape {
  return prototype === null ? rootShape(realm, PLAIN, null, Capacity.Small) : instanceShape(realm, prototype, 0);
}

function hasRoom(root: Shape): boolean {
  return root.greatestCount <= root.capacity || root.capacity === Capacity.Large;
}

/** Every property below `root` fits, so no slot moves. Objects that exist keep their larger cells. */
function shrink(realm: Realm, root: Shape, capacity: Capacity): void {
  if (capacity === root.capacity) return;
  const shapes = new Set([root]);
  for (const { transitions, variants } of shapes) {
    realm.meter.tick(16);
    for (const first of transitions?.values() ?? [])
      for (let next: Shape | null = first; next !== null; next = next.sibling) shapes.add(next);
    for (const variant of variants ?? []) shapes.add(variant);
  }
  for (const shape of shapes) {
    shape.capacity = capacity;
    shape.bytes = cellBytes(capacity);
  }
}
