// What the two walks over guest values share: `JSON.stringify`, and the reviver of `JSON.parse`.
import { stackOverflow } from "../../runtime/call-stack.ts";
import { lengthOfArrayLike } from "../../runtime/objects.ts";
import { indexToKey } from "../../runtime/property-keys.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { JSObject } from "../../runtime/values.ts";
import { enumerableOwnKeys } from "../object/enumeration.ts";
import { isArray } from "../proxy/is-array.ts";

export type Key = string | number;

/** A walk has its own stack. This ends one that guest code keeps deepening, with an error that the guest can catch. */
const MAX_DEPTH = 100_000;
const CURSOR_BYTES = 80;

/** A place within an array or an object. `note` is whatever the walk keeps beside it. */
export class Cursor<Note> {
  readonly object: JSObject;
  /** `null` for an array. */
  readonly keys: readonly Key[] | null;
  readonly length: number;
  readonly note: Note;
  index = 0;

  constructor(object: JSObject, keys: readonly Key[] | null, length: number, note: Note) {
    this.object = object;
    this.keys = keys;
    this.length = length;
    this.note = note;
  }

  get key(): Key {
    return this.keys === null ? indexToKey(this.index) : this.keys[this.index];
  }
}

/** `chosenKeys`, if any, stand for the own keys of an object that is not an array. */
export function openCursor<Note>(
  realm: Realm,
  object: JSObject,
  depth: number,
  note: Note,
  chosenKeys: readonly Key[] | null,
): Cursor<Note> {
  if (depth >= MAX_DEPTH) throw stackOverflow(realm);
  realm.meter.allocate(CURSOR_BYTES);
  if (isArray(realm, object)) return new Cursor(object, null, lengthOfArrayLike(realm, object), note);
  const keys = chosenKeys ?? enumerableOwnKeys(realm, object);
  return new Cursor(object, keys, keys.length, note);
}
