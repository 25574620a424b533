import type { Graph, Node } from "../ir/graph.ts";
import { canFold } from "../ir/op-info.ts";
import { OPS } from "../ir/ops.ts";
import { isWithin, Type } from "../ir/types.ts";

/** Folds one op that writes nothing, or turns it into a cheaper one. `typeOf` gives what is known where it stands. */
export function simplify(graph: Graph, node: Node, typeOf: (input: Node) => Type): void {
  const { op, inputs } = node;
  if (op.fold !== null && canFold(op, inputs)) {
    const result = graph.constant(op.fold(inputs.map((input) => input.root.data) as never[], node));
    // Past a guard that must fail it can be of another type, which the node's users are not ready for.
    if (isWithin(result.type, node.type) || node.type === Type.Raw) node.replaceWith(result);
    return;
  }
  if (inputs.length === 0) return;
  const first = inputs[0];
  const last = inputs[inputs.length - 1];
  switch (op) {
    case OPS.Refine:
      // A constant of another type means that this cannot be reached, which no pass may have found yet.
      if (first.isConstant && isWithin(first.type, node.data as Type)) node.replaceWith(first);
      return;
    case OPS.BitOr:
    case OPS.BitXor:
    case OPS.ShiftLeft:
    case OPS.ShiftRight:
    case OPS.AddI32:
    case OPS.SubtractI32:
      if (last.isConstant && last.data === 0 && first.type === Type.Int32) node.replaceWith(first);
      return;
    case OPS.ToNumber:
      if (isWithin(first.type, Type.Number)) node.replaceWith(first);
      return;
    case OPS.CheckedToI32:
      if (first.type === Type.Int32) node.replaceWith(first);
      return;
    case OPS.Select:
      if (first.isConstant) node.replaceWith(first.data ? inputs[1] : last);
      return;
    case OPS.CheckValue:
      if (first.root === last.root) node.block = null;
      return;
    case OPS.CheckBounds:
      if (first.isConstant && last.isConstant && (first.data as number) >>> 0 < (last.data as number))
        node.replaceWith(first);
      return;
    case OPS.StrictlyEqual:
      if (!(typeOf(first) & typeOf(last) & Type.Boxed)) node.become(OPS.Identical, inputs);
      return;
    case OPS.Identical:
      if (!(widen(typeOf(first)) & widen(typeOf(last)))) node.replaceWith(graph.constant(false));
      return;
    case OPS.LoadClosureScope:
      if (first.root.op === OPS.NewClosure) node.replaceWith(first.root.inputs[0]);
      return;
    case OPS.LoadParentScope:
      if (first.root.op === OPS.NewScope) node.replaceWith(first.root.inputs[1]);
      return;
    case OPS.CheckExecutable:
      if (first.root.op === OPS.NewClosure && first.root.inputs[1].data === node.data) node.replaceWith(first.root);
      return;
  }
}

/** 0 and -0 are identical, though their types differ. */
function widen(type: Type): Type {
  return type & Type.Number ? type | Type.Number : type;
}
