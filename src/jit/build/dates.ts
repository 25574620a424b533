// The getters of a `Date`. Its time value is read once, and its fields are pure functions of that.
import { FIELD_NAMES, type Field, fieldOf, weekDay } from "../../builtins/date/calendar.ts";
import { DATE } from "../../builtins/date/date-object.ts";
import { isUniversal } from "../../builtins/date/time-zone.ts";
import type { Node } from "../../ir/graph.ts";
import { OPS } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import type { SpecialObject } from "../../runtime/values.ts";
import type { Builder } from "./builder.ts";
import type { Intrinsic } from "./intrinsics.ts";
import { checkReceiver } from "./shapes.ts";

const timeOf = (date: SpecialObject<number>): number => date.data;
const fieldOrNaN = (time: number, field: Field): number => (time === time ? fieldOf(time, field) : NaN);
const weekDayOrNaN = (time: number): number => (time === time ? weekDay(time) | 0 : NaN);

type Read = (builder: Builder, time: Node) => Node;

/** In any other zone than UTC, a local field may have to ask the host. */
function getter(name: string, isLocal: boolean, read: Read): readonly [string, string, Intrinsic] {
  const intrinsic: Intrinsic = (builder, receiver) => {
    if (isLocal && !isUniversal(builder.realm)) return null;
    const date = checkReceiver(builder, receiver, DATE);
    return date === null ? null : read(builder, builder.add(OPS.CallReader, [date], timeOf, Type.Number));
  };
  return ["Date.prototype", name, intrinsic];
}

function fieldGetters(name: string, read: Read): (readonly [string, string, Intrinsic])[] {
  return [getter(`get${name}`, true, read), getter(`getUTC${name}`, false, read)];
}

export const DATE_GETTERS = [
  ...["getTime", "valueOf"].map((name) => getter(name, false, (_builder, time) => time)),
  ...fieldGetters("Day", (builder, time) => builder.add(OPS.CallPure, [time], weekDayOrNaN, Type.Number)),
  ...FIELD_NAMES.flatMap((name, field) =>
    fieldGetters(name, (builder, time) =>
      builder.add(OPS.CallPure, [time, builder.constant(field)], fieldOrNaN, Type.Number),
    ),
  ),
];
