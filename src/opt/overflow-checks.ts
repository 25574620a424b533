import type { Graph, Node } from "../ir/graph.ts";
import type { OpInfo } from "../ir/op-info.ts";
import { OPS } from "../ir/ops.ts";
import { Type } from "../ir/types.ts";
import { inferTypes } from "./infer-types.ts";
import { fitsInt32, type Range } from "./intervals.ts";
import { RangeAnalysis } from "./ranges.ts";

function checksNumber({ op }: Node): boolean {
  return op.exit === "overflow" || op.exit === "minus-zero" || op.exit === "not-int32" || op === OPS.CheckNotNaN;
}

/** Removes the checks for overflow, -0, a fraction and NaN that ranges prove to pass. Linear in values. */
export function removeOverflowChecks(graph: Graph): boolean {
  // Without int32 arithmetic, too few ranges are known to pay for the walk.
  if (!graph.blocks.some((block) => block.nodes.some(({ op }) => op.exit === "overflow"))) return false;
  const ranges = new RangeAnalysis(graph);
  let isChanged = false;
  ranges.walk((node) => {
    if (checksNumber(node) && removeCheck(graph, node, ranges)) isChanged = true;
  });
  if (!isChanged) return false;
  for (const block of graph.blocks) block.compact();
  inferTypes(graph);
  return true;
}

function removeCheck(graph: Graph, node: Node, ranges: RangeAnalysis): boolean {
  const { op, inputs } = node;
  const [input] = inputs;
  if (op.exit === "overflow") {
    const result = ranges.rangeOfResult(node);
    if (fitsInt32(result)) node.become(exactForm(op, result), inputs);
    return fitsInt32(result);
  }
  const range = ranges.rangeOf(input);
  if (range === null) return false;
  if (op === OPS.CheckNotNaN || input.type === Type.Int32) node.replaceWith(input);
  else if (fitsInt32(range) && (op === OPS.CheckedToI32 || !range.mayBeMinusZero))
    node.become(OPS.BitOr, [input, graph.constant(0)]);
  else return false;
  return true;
}

function exactForm(op: OpInfo, result: Range): OpInfo {
  if (op === OPS.CheckedMultiplyI32) return result.mayBeMinusZero ? OPS.Multiply : OPS.ExactMultiplyI32;
  return op === OPS.CheckedAddI32 ? OPS.ExactAddI32 : OPS.ExactSubtractI32;
}
