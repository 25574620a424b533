// `indexOf` and `includes`, which search a short array with no safepoint.
import { findElement, isFoundByIdentity } from "../../builtins/array/search.ts";
import { QUICK_LENGTH } from "../../interpreter/array-spreads.ts";
import type { Node } from "../../ir/graph.ts";
import { OPS } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { ElementsKind, type Shape } from "../../runtime/shape.ts";
import { HOLE, type Value } from "../../runtime/values.ts";
import { assumeBarePrototypes, readKindOf } from "./elements.ts";
import type { Intrinsic } from "./intrinsics.ts";
import type { Outcome } from "./path.ts";
import { checkShapes, receiverShapes } from "./shapes.ts";

/** `HOLE` where the search needs the clock, or more than the host's `===`. */
function trySearch(list: readonly Value[], wanted: Value): number | typeof HOLE {
  return list.length < QUICK_LENGTH && isFoundByIdentity(wanted) ? list.indexOf(wanted) : HOLE;
}

function searchFuel(found: number, length: number): number {
  return found < 0 ? length : found + 1;
}

function isTagged(shape: Shape): boolean {
  return readKindOf(shape) === ElementsKind.Tagged;
}

export function arraySearch(isIncludes: boolean): Intrinsic {
  return (builder, receiver, values) => {
    const shapes = receiverShapes(builder, receiver);
    if (values.length !== 1 || shapes.length === 0 || !shapes.every(isTagged) || !assumeBarePrototypes(builder))
      return null;
    const array = checkShapes(builder, receiver, shapes);
    const list = builder.add(OPS.LoadList, [array]);
    const length = builder.add(OPS.ListLength, [list]);
    const attempt = builder.add(OPS.CallReader, [list, values[0]], trySearch, Type.Int32 | Type.Hole);
    const answer = (index: Node): Outcome[] =>
      builder.done(isIncludes ? builder.add(OPS.Less, [builder.constant(-1), index]) : index);
    const general = (): Outcome[] =>
      answer(builder.callEngine(findElement, [array, values[0], 0, length, isIncludes], Type.Int32));
    const quick = (): Outcome[] => {
      const found = builder.refine(attempt, Type.Int32);
      builder.chargeComputedFuel(builder.add(OPS.CallPure, [found, length], searchFuel, Type.Int32));
      return answer(found);
    };
    return builder.ifElse(builder.isType(attempt, Type.Hole), general, quick);
  };
}
