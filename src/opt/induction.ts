// Numbers as a base plus a constant, and the way that a loop's counter moves.
import type { Node } from "../ir/graph.ts";
import { OPS } from "../ir/ops.ts";
import { Type } from "../ir/types.ts";

const MAX_STEP_DEPTH = 8;

export const enum Direction {
  None = 0,
  Up = 1,
  Down = 2,
  Any = Up | Down,
}

/** The same number, beneath the checks and the conversions that have passed. */
export function numberOf(node: Node): Node {
  let { root } = node;
  while (root.op === OPS.CheckedToI32 || root.op === OPS.CheckNotMinusZero) root = root.inputs[0].root;
  return root;
}

function isAddition({ op }: Node): boolean {
  return op === OPS.Add || op === OPS.CheckedAddI32 || op === OPS.ExactAddI32;
}

function isSubtraction({ op }: Node): boolean {
  return op === OPS.Subtract || op === OPS.CheckedSubtractI32 || op === OPS.ExactSubtractI32;
}

/** The int32 constant that it adds to its first input, without wrapping. */
function stepOf(node: Node): number | null {
  if (!isAddition(node) && !isSubtraction(node)) return null;
  const { root } = node.inputs[1];
  if (!root.isConstant || root.type !== Type.Int32) return null;
  return isAddition(node) ? (root.data as number) : 0 - (root.data as number);
}

/** Only a step from an int32 is sure to be exact. */
export function offsetOf(value: Node): number {
  const number = numberOf(value);
  const step = stepOf(number);
  return step !== null && number.inputs[0].type === Type.Int32 ? step : 0;
}

export function baseOf(value: Node): Node {
  return offsetOf(value) === 0 ? numberOf(value) : numberOf(numberOf(value).inputs[0]);
}

/** Which ways `value` may have gone from `phi`. */
function directionFrom(phi: Node, value: Node, depth: number): Direction {
  const { root } = value;
  if (root === phi) return Direction.None;
  if (depth >= MAX_STEP_DEPTH) return Direction.Any;
  const step = stepOf(root);
  if (step !== null) return (step < 0 ? Direction.Down : Direction.Up) | directionFrom(phi, root.inputs[0], depth + 1);
  if (root.op !== OPS.Phi || root.inputs.length !== 2 || root.block?.isLoopHeader) return Direction.Any;
  return directionFrom(phi, root.inputs[0], depth + 2) | directionFrom(phi, root.inputs[1], depth + 2);
}

export function directionOf(phi: Node): Direction {
  let direction = Direction.None;
  for (let index = 1; index < phi.inputs.length; index++) direction |= directionFrom(phi, phi.inputs[index], 0);
  return direction;
}

/** The entering value, if it is a loop's phi that never rises. */
export function startOfCountdown(value: Node): Node | null {
  const isCountdown = value.op === OPS.Phi && value.block?.isLoopHeader && !(directionOf(value) & Direction.Up);
  return isCountdown ? value.inputs[0] : null;
}
