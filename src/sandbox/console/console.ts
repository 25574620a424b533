// https://console.spec.whatwg.org/
import { toString } from "../../runtime/conversions.ts";
import { intrinsic, nativeProperty, type PropertyDefinition, toStringTag } from "../../runtime/definitions.ts";
import { abbreviate } from "../../runtime/describe.ts";
import { defineNative, type ListCall } from "../../runtime/natives.ts";
import { get } from "../../runtime/objects.ts";
import { Flags } from "../../runtime/property.ts";
import type { Realm } from "../../runtime/realm.ts";
import { StringBuilder, textOf } from "../../runtime/strings.ts";
import { argumentAt, isCallable, isObject, type Value } from "../../runtime/values.ts";
import type { Isolate } from "../isolate.ts";
import type { LogLevel } from "../types.ts";
import { formatValues } from "./format.ts";
import { DEFAULT_DEPTH, inspect } from "./inspect.ts";
import { formatTable } from "./table.ts";

const LINE_FUEL = 64;
const MAX_GROUP_DEPTH = 40;
const MAX_DIR_DEPTH = 100;

class ConsoleState {
  groupDepth = 0;
  readonly counts = new Map<string, number>();
  readonly startTimes = new Map<string, number>();
}

function createState(): ConsoleState {
  return new ConsoleState();
}

function indented(realm: Realm, text: string, groupDepth: number): string {
  const margin = "  ".repeat(Math.min(groupDepth, MAX_GROUP_DEPTH));
  const builder = realm.root(new StringBuilder(realm));
  let start = 0;
  for (let end = text.indexOf("\n") + 1; end > 0; end = text.indexOf("\n", start) + 1) {
    realm.meter.charge(16);
    builder.append(margin + text.slice(start, end));
    start = end;
  }
  builder.append(margin + text.slice(start));
  return textOf(realm, builder.finish());
}

function print(realm: Realm, level: LogLevel, text: string): void {
  const { sink, loop, boundary } = realm.agent.host as Isolate;
  const { groupDepth } = realm.state(createState);
  realm.meter.charge(LINE_FUEL + (text.length >> 4));
  const line = groupDepth === 0 ? text : indented(realm, text, groupDepth);
  loop.running?.logs?.add(level, line);
  if (sink === undefined) return;
  try {
    sink(level, line);
  } catch (error) {
    realm.meter.checkClock();
    throw boundary.throwInGuest(error);
  }
  realm.meter.checkClock();
}

function operation(name: string, steps: (realm: Realm, values: Value[]) => void): PropertyDefinition {
  const callList: ListCall = (realm, _receiver, values) => {
    steps(realm, values);
    return undefined;
  };
  return nativeProperty(name, defineNative(name, 0, { callList }), Flags.Default);
}

function labelOf(realm: Realm, values: Value[]): string {
  const label = argumentAt(values, 0);
  realm.meter.allocate(256);
  // The copy lets go of a long label.
  return label === undefined ? "default" : [...abbreviate(toString(realm, label))].join("");
}

function elapsed(realm: Realm): number {
  return (realm.agent.host as Isolate).timers.elapsed();
}

function printTime(realm: Realm, label: string, extra: Value[]): void {
  const start = realm.state(createState).startTimes.get(label);
  if (start === undefined) {
    print(realm, "warn", `No timer has the label '${label}'`);
    return;
  }
  const details = extra.length === 0 ? "" : ` ${formatValues(realm, extra)}`;
  print(realm, "log", `${label}: ${Number((elapsed(realm) - start).toFixed(3))}ms${details}`);
}

function openGroup(realm: Realm, values: Value[]): void {
  if (values.length > 0) print(realm, "log", formatValues(realm, values));
  realm.state(createState).groupDepth++;
}

function titled(realm: Realm, title: string, values: Value[]): string {
  return values.length === 0 ? title : `${title}: ${formatValues(realm, values)}`;
}

export const CONSOLE = intrinsic(
  "console",
  [
    ...(["log", "info", "warn", "error", "debug"] as const).map((level) =>
      operation(level, (realm, values) => print(realm, level, formatValues(realm, values))),
    ),
    operation("dir", (realm, values) => {
      const options = argumentAt(values, 1);
      const depth = isObject(options) ? get(realm, options, "depth") : undefined;
      const levels = depth === null ? Infinity : typeof depth === "number" ? depth : DEFAULT_DEPTH;
      print(realm, "log", inspect(realm, argumentAt(values, 0), Math.min(levels, MAX_DIR_DEPTH)));
    }),
    operation("table", (realm, values) => {
      const data = argumentAt(values, 0);
      const isTable = isObject(data) && !isCallable(data);
      print(realm, "log", isTable ? formatTable(realm, data, argumentAt(values, 1)) : formatValues(realm, values));
    }),
    operation("trace", (realm, values) => {
      print(realm, "error", `${titled(realm, "Trace", values)}\n${realm.agent.describeStack()}`);
    }),
    operation("assert", (realm, values) => {
      if (!argumentAt(values, 0)) print(realm, "error", titled(realm, "Assertion failed", values.slice(1)));
    }),
    operation("group", openGroup),
    operation("groupCollapsed", openGroup),
    operation("groupEnd", (realm) => {
      const state = realm.state(createState);
      state.groupDepth = Math.max(0, state.groupDepth - 1);
    }),
    operation("count", (realm, values) => {
      const { counts } = realm.state(createState);
      const label = labelOf(realm, values);
      counts.set(label, (counts.get(label) ?? 0) + 1);
      print(realm, "log", `${label}: ${counts.get(label)}`);
    }),
    operation("countReset", (realm, values) => realm.state(createState).counts.delete(labelOf(realm, values))),
    operation("time", (realm, values) =>
      realm.state(createState).startTimes.set(labelOf(realm, values), elapsed(realm)),
    ),
    operation("timeLog", (realm, values) => printTime(realm, labelOf(realm, values), values.slice(1))),
    operation("timeEnd", (realm, values) => {
      const label = labelOf(realm, values);
      printTime(realm, label, []);
      realm.state(createState).startTimes.delete(label);
    }),
    operation("clear", (realm) => {
      realm.state(createState).groupDepth = 0;
    }),
    toStringTag("console"),
  ],
  { isGlobal: true },
);
