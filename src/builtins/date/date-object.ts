import { ObjectClass } from "../../runtime/object-class.ts";
import { createSpecial } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { JSObject } from "../../runtime/values.ts";
import { timeClip } from "./calendar.ts";

/** Its `data` is the time value. */
export const DATE = new ObjectClass<number>("Date");

export function createDate(realm: Realm, time: number, prototype = realm.intrinsic("Date.prototype")): JSObject {
  return createSpecial(realm, DATE, prototype, timeClip(time));
}

export function currentTime(realm: Realm): number {
  return Math.floor(realm.agent.host.now());
}
