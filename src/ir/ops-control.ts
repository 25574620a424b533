// The ops that give a graph its structure. The emitter knows these by name.
import type { Node } from "./graph.ts";
import { defineOps, Heap, PURE, Trait } from "./op-info.ts";
import { Type } from "./types.ts";

const ANY = [Type.Any];
const ENDS = { ...PURE, result: Type.None, traits: Trait.Terminator };

function unionOfInputs(node: Node, first: number): Type {
  let type = Type.None;
  for (let index = first; index < node.inputs.length; index++) type |= node.inputs[index].type;
  return type;
}

export const CONTROL_OPS = defineOps({
  Constant: { ...PURE, args: [], result: Type.Any, traits: Trait.Floating },
  /** Data: its position. The front end sets its type. */
  Parameter: { ...PURE, args: [], result: Type.Any, traits: Trait.Pinned },
  Phi: { ...PURE, args: ANY, result: Type.Any, traits: Trait.Pinned, typeOf: (node) => unionOfInputs(node, 0) },
  /** Data: a type that the input is known to have here. It keeps what relies on that below whatever proved it. */
  Refine: {
    ...PURE,
    args: ANY,
    result: Type.Any,
    traits: Trait.Refines | Trait.Pinned,
    typeOf: (node) => node.inputs[0].type & (node.data as Type),
  },
  /** Takes the truthiness of its first input. */
  Select: { ...PURE, args: ANY, result: Type.Any, js: "$0 ? $1 : $2", typeOf: (node) => unionOfInputs(node, 1) },
  /** What an exit needs to rebuild one frame. An inlined frame's has its caller's for an input. Data: the front end's. */
  FrameState: { ...PURE, args: ANY, result: Type.None, traits: Trait.Floating },
  /** An object that only frame states refer to. Data: a function that builds it from the values of the inputs. */
  Virtual: { ...PURE, args: ANY, result: Type.Internal, traits: Trait.Floating },
  /** What was thrown. It comes first in the second successor of a `Catch`. */
  Caught: { ...PURE, args: [], result: Type.Raw, traits: Trait.Pinned },
  /** Checks the limits if the slice of fuel is spent. Data: the `Meter`. */
  Poll: { args: [], result: Type.None, reads: Heap.None, writes: Heap.Order, traits: Trait.Safepoint },
  /** Takes its input from the slice of fuel. Data: the `Meter`. */
  Charge: { args: [Type.Int32], result: Type.None, reads: Heap.None, writes: Heap.Order },

  Goto: { ...ENDS, args: [] },
  /** To its first successor if the input is truthy, else to its second. */
  Branch: { ...ENDS, args: ANY },
  /** Data: for each successor but the last, the int32s that lead to it. Anything else leads to the last. */
  Switch: { ...ENDS, args: ANY },
  /** To its second successor if the node just before it threw, else to its first. */
  Catch: { ...ENDS, args: [] },
  /** With no input it returns `undefined`. */
  Return: { ...ENDS, args: ANY },
  Throw: { ...ENDS, args: ANY },
  /** Data: its `ExitReason`. */
  Exit: { ...ENDS, args: [], exit: "unreached" },
});
