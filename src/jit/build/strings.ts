// The length and the characters of a string, short or long.
import type { Node } from "../../ir/graph.ts";
import { OPS } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import type { Builder } from "./builder.ts";

export interface Reader {
  readonly length: Node;
  /** Given an index below the length, gives host text and the index of that character in it. */
  locate(index: Node): Node[];
}

export function stringLength(builder: Builder, string: Node): Node {
  return builder.add(string.type === Type.ShortString ? OPS.TextLength : OPS.StringLength, [string]);
}

/** `position` is the index as the guest computed it. */
export function readerOf(builder: Builder, string: Node, position: Node): Reader {
  if (string.type === Type.ShortString) return flatReader(builder, string);
  if (position.op === OPS.Subtract && position.inputs[0].op === OPS.StringLength) return endReader(builder, string);
  return flatReader(builder, builder.add(OPS.TextOf, [string], builder.unit.helpers.textOf));
}

function flatReader(builder: Builder, text: Node): Reader {
  return { length: builder.add(OPS.TextLength, [text]), locate: (index) => [text, index] };
}

/** The string may still be growing: see runtime/growing-end.ts. */
function endReader(builder: Builder, string: Node): Reader {
  const length = stringLength(builder, string);
  const locate = (index: Node): Node[] => {
    const text = builder.add(OPS.TextFrom, [string, index], builder.unit.helpers.textFrom);
    const skipped = builder.add(OPS.ExactSubtractI32, [length, builder.add(OPS.TextLength, [text])]);
    return [text, builder.add(OPS.ExactSubtractI32, [index, skipped])];
  };
  return { length, locate };
}
