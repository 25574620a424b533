// A family is a shared shape of plain objects, its head, and all that descend from it. They have the head's properties in
// the same slots, so one check covers objects that gain properties late, or that start alike and then differ.
import type { Census } from "./census.ts";
import type { Shape } from "./shape.ts";
import { bytesOfKey } from "./spares.ts";
import { Kind, type NamedKey } from "./values.ts";
import { type Dependent, Watchpoint } from "./watchpoint.ts";

/** A larger family is not searched for a key. */
const MAX_SEARCHED_SHAPES = 400;

/** Keys that compiled code takes some family under one root to lack. */
export class AbsentKeys extends Watchpoint {
  readonly keys = new Set<NamedKey>();

  trace(census: Census): void {
    let bytes = 0;
    for (const key of this.keys) bytes += bytesOfKey(key);
    census.watchpoint(this);
    census.cache(bytes, () => this.invalidate());
  }

  protected override expire(): void {
    super.expire();
    this.keys.clear();
  }
}

export function canHeadFamily({ kind, dictionary, isExtensible }: Shape): boolean {
  return kind === Kind.Plain && dictionary === null && isExtensible;
}

/** Whether an object that is in the family can be taken to stay there. `permanenceOf` watches that. */
export function isLastingFamily(head: Shape): boolean {
  return canHeadFamily(head) && !head.hasLostObjects;
}

export function permanenceOf(head: Shape): Watchpoint {
  head.keepsObjects ??= new Watchpoint();
  return head.keepsObjects;
}

/** Call it when an object leaves a shared shape for any but one that descends from it. */
export function noteDeparture(shape: Shape): void {
  for (let head: Shape | null = shape; head !== null && !head.hasLostObjects; head = head.parent) {
    head.hasLostObjects = true;
    head.keepsObjects?.invalidate();
    head.keepsObjects = null;
  }
}

export function isInFamily(head: Shape, shape: Shape): boolean {
  const { count } = head;
  return (
    shape.root === head.root &&
    shape.count >= count &&
    (count === 0 || shape.list.items[count - 1] === head.lastProperty)
  );
}

/** Whether `shape` is in the family, and an access of `key` does the same to it as to the head. An addition never does. */
export function isSameInFamily(head: Shape, shape: Shape, key: NamedKey, isStore: boolean): boolean {
  if (!canHeadFamily(head) || !isInFamily(head, shape)) return false;
  return head.find(key) !== undefined || (!isStore && shape.find(key) === undefined);
}

/** The heads of as few families as cover the shapes, for an access of `key`. */
export function familiesOf(shapes: readonly Shape[], key: NamedKey, isStore: boolean): Shape[] {
  const heads: Shape[] = [];
  for (const shape of shapes) {
    const index = heads.findIndex((known, at) => {
      if (known.root !== shape.root || !canHeadFamily(known)) return false;
      let head = known;
      while (!isInFamily(head, shape)) head = head.parent as Shape;
      if (!isSameInFamily(head, known, key, isStore) || !isSameInFamily(head, shape, key, isStore)) return false;
      if (head.find(key) === undefined && !lacksKey(head, key)) return false;
      heads[at] = head;
      return true;
    });
    if (index < 0) heads.push(shape);
  }
  return heads;
}

/** Whether no shape of the family has the key so far. */
export function lacksKey(head: Shape, key: NamedKey): boolean {
  const pending = [head];
  for (let index = 0; index < pending.length; index++) {
    const { transitions } = pending[index];
    if (transitions === null) continue;
    if (transitions.has(key) || pending.length + transitions.size > MAX_SEARCHED_SHAPES) return false;
    for (const first of transitions.values())
      for (let next: Shape | null = first; next !== null; next = next.sibling) pending.push(next);
  }
  return true;
}

/** Fires when any shape under the same root gains the key. */
export function absenceOf({ root }: Shape, key: NamedKey): { watch(dependent: Dependent): void } {
  if (!root.absentKeys?.isValid) root.absentKeys = new AbsentKeys();
  root.absentKeys.keys.add(key);
  return root.absentKeys;
}
