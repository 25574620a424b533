import type { Graph, Node } from "../ir/graph.ts";
import type { OpInfo } from "../ir/op-info.ts";
import { OPS } from "../ir/ops.ts";
import { isWithin, Type } from "../ir/types.ts";

function isBitwise(op: OpInfo): boolean {
  return (
    op === OPS.BitOr ||
    op === OPS.BitAnd ||
    op === OPS.ShiftRight ||
    op === OPS.ShiftLeft ||
    op === OPS.ShiftRightUnsigned ||
    op === OPS.BitXor ||
    op === OPS.BitNot
  );
}

function isZero({ isConstant, data }: Node): boolean {
  return isConstant && data === 0;
}

/** Whether it leaves the low 32 bits of its first input as they are. */
function isConversion({ op, inputs }: Node): boolean {
  return op === OPS.ToNumber || ((op === OPS.BitOr || op === OPS.ShiftRightUnsigned) && isZero(inputs[1]));
}

/**
 * An op that keeps only the low 32 bits needs no conversion to int32 or uint32 before it, and a sum of int32s that is
 * cut to int32 wraps. Only what has no other use is changed, so no value lives longer. Linear in values.
 */
export function truncate(graph: Graph): boolean {
  let isChanged = false;
  graph.forEachNode((node) => {
    if (!isBitwise(node.op)) return;
    const { inputs } = node;
    for (let index = 0; index < inputs.length; index++) {
      while (inputs[index].uses.length === 1 && isConversion(inputs[index])) {
        const conversion = inputs[index];
        const value = conversion.inputs[0];
        if (value.uses.length === 1) value.uses = [];
        conversion.block = null;
        node.setInput(index, value);
        isChanged = true;
      }
    }
    if (node.op === OPS.BitOr && isZero(inputs[1]) && wrap(node)) isChanged = true;
  });
  if (isChanged) for (const block of graph.blocks) block.compact();
  return isChanged;
}

function wrap(conversion: Node): boolean {
  const sum = conversion.inputs[0];
  if ((sum.op !== OPS.Add && sum.op !== OPS.Subtract) || sum.uses.length !== 1) return false;
  if (!isWithin(sum.inputs[0].type | sum.inputs[1].type, Type.Int32)) return false;
  sum.become(sum.op === OPS.Add ? OPS.AddI32 : OPS.SubtractI32, sum.inputs);
  conversion.replaceWith(sum);
  return true;
}
