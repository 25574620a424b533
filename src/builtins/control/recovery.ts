import { caught } from "../../runtime/errors.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { Value } from "../../runtime/values.ts";

/** `caught`, for a built-in that goes on afterward. `reentries` is the stack's count from before the `try`. */
export function recover(realm: Realm, thrown: unknown, reentries: number): Value {
  realm.stack.reentries = reentries;
  return realm.root(caught(realm, thrown));
}
