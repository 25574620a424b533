// Local time in the sandbox's zone. The rules come from the host's `Intl`, which is never asked for its own zone.
import type { Realm } from "../../runtime/realm.ts";
import { MAX_TIME, MS_PER_DAY } from "./calendar.ts";

const MAX_CACHED_DAYS = 2048;
/** What one question to the host's `Intl` costs, on the meter's scale. */
const LOOKUP_UNITS = 1000;
const OFFSET = /GMT([+\-\u2212])(\d+):(\d+)(?::(\d+))?/;

class ZoneRules {
  private readonly realm: Realm;
  private readonly offsets: Intl.DateTimeFormat;
  private names: Intl.DateTimeFormat | null = null;
  private readonly offsetAtMidnight = new Map<number, number>();

  constructor(realm: Realm) {
    this.realm = realm;
    this.offsets = this.formatter("longOffset");
  }

  /** No zone has changed its offset and changed it back within one day. */
  offsetAt(time: number): number {
    const day = Math.floor(time / MS_PER_DAY);
    const offset = this.offsetOnDay(day);
    return offset === this.offsetOnDay(day + 1) ? offset : this.askOffset(time);
  }

  nameAt(time: number): string {
    this.realm.meter.tick(LOOKUP_UNITS);
    this.names ??= this.formatter("long");
    return this.names.formatToParts(time).find(({ type }) => type === "timeZoneName")?.value ?? "";
  }

  private offsetOnDay(day: number): number {
    let offset = this.offsetAtMidnight.get(day);
    if (offset === undefined) {
      offset = this.askOffset(day * MS_PER_DAY);
      if (this.offsetAtMidnight.size >= MAX_CACHED_DAYS) this.offsetAtMidnight.clear();
      this.offsetAtMidnight.set(day, offset);
    }
    return offset;
  }

  private askOffset(time: number): number {
    this.realm.meter.tick(LOOKUP_UNITS);
    const match = OFFSET.exec(this.offsets.format(Math.max(-MAX_TIME, Math.min(time, MAX_TIME))));
    if (match === null) return 0;
    const [, sign, hours, minutes, seconds = "0"] = match;
    const size = ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000;
    return sign === "+" ? size : 0 - size;
  }

  private formatter(timeZoneName: "long" | "longOffset"): Intl.DateTimeFormat {
    const options = { __proto__: null, timeZone: this.realm.agent.host.timeZone, timeZoneName };
    return new Intl.DateTimeFormat("en-US", options);
  }
}

function createRules(realm: Realm): ZoneRules {
  return new ZoneRules(realm);
}

export function isUniversal(realm: Realm): boolean {
  return realm.agent.host.timeZone === "UTC";
}

/** Milliseconds ahead of UTC, at a finite time value. */
export function zoneOffset(realm: Realm, time: number): number {
  return isUniversal(realm) ? 0 : realm.state(createRules).offsetAt(time);
}

export function zoneName(realm: Realm, time: number): string {
  return isUniversal(realm) ? "Coordinated Universal Time" : realm.state(createRules).nameAt(time);
}

export function localTime(realm: Realm, time: number): number {
  return time + zoneOffset(realm, time);
}

/** A local time that is skipped or repeated takes the offset from before the change. */
export function universalTime(realm: Realm, local: number): number {
  if (isUniversal(realm) || !(Math.abs(local) <= MAX_TIME + MS_PER_DAY)) return local;
  const before = zoneOffset(realm, local - MS_PER_DAY);
  if (zoneOffset(realm, local - before) === before) return local - before;
  const after = zoneOffset(realm, local + MS_PER_DAY);
  return local - (zoneOffset(realm, local - after) === after ? after : before);
}
