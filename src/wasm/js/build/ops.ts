// The ops that only WebAssembly needs. Passes know them by their facts alone. The builder sets each result's type.
import type { Node } from "../../../ir/graph.ts";
import { defineOps, type Emission, Heap, PURE, Trait } from "../../../ir/op-info.ts";
import { Type } from "../../../ir/types.ts";
import { stackOverflow } from "../../errors.ts";
import type { Governor } from "../../store/governor.ts";

const ANY = [Type.Any];
const ANYTHING = { reads: Heap.All, writes: Heap.All };

/** One access through a `DataView`, which checks its bounds. */
export interface Access {
  readonly kind: "Int8" | "Uint8" | "Int16" | "Uint16" | "Int32" | "Float64";
  readonly offset: number;
}

function checkEntry(governor: Governor, depth: number): void {
  if ((governor.fuel | depth) < 0) pollAtEntry(governor, depth);
}

function pollAtEntry(governor: Governor, depth: number): void {
  if (depth < 0) throw stackOverflow();
  governor.poll();
}

function callData(inputs: readonly string[], node: Node, emission: Emission): string {
  return `${emission.constant(node.data)}(${inputs.join(", ")})`;
}

function callMethod(inputs: readonly string[], node: Node, emission: Emission): string {
  return `${emission.constant(node.data)}.call(${inputs.join(", ")})`;
}

function path([holder]: readonly string[], node: Node): string {
  return `${holder}.${node.data}`;
}

function access(verb: "get" | "set"): (inputs: readonly string[], node: Node) => string {
  return ([view, base, ...value], node) => {
    const { kind, offset } = node.data as Access;
    const operands = [offset === 0 ? base : `${base} + ${offset}`, ...value];
    return `${view}.${verb}${kind}(${operands.join(", ")}${kind.endsWith("8") ? "" : ", true"})`;
  };
}

export const WASM_OPS = defineOps({
  BooleanToI32: { ...PURE, args: [Type.Boolean], result: Type.Int32, js: "$0 | 0", fold: ([value]) => value | 0 },
  /** The same int32. The host cannot tell the type of an argument or a result, and would keep its phis tagged. */
  HintI32: { ...PURE, args: [Type.Int32], result: Type.Int32, js: "$0 | 0" },
  /** Data: a function of its inputs alone. It is never folded, because a constant cannot hold a NaN's bits. */
  Compute: { ...PURE, args: ANY, result: Type.Any, js: callData },
  /** Data: a function that changes nothing but the result registers, and may trap. */
  Check: { args: ANY, result: Type.Any, reads: Heap.All, writes: Heap.Order | Heap.Engine, js: callData },
  /** Data: a function that may change anything but the size of a memory. */
  Change: { args: ANY, result: Type.Any, reads: Heap.All, writes: Heap.All & ~Heap.Views, js: callData },
  /** Data: a function that may change anything, and run a census. */
  Allocate: {
    ...ANYTHING,
    args: ANY,
    result: Type.Any,
    traits: Trait.Safepoint | Trait.NeedsRootedInputs,
    js: callData,
  },
  /** As `Allocate`, for a method of its first input. */
  CallMethod: {
    ...ANYTHING,
    args: ANY,
    result: Type.Any,
    traits: Trait.Safepoint | Trait.NeedsRootedInputs,
    js: callMethod,
  },
  /** What holds the code, the callee's instance, the frames left, and the words of the arguments. */
  CallFunction: {
    ...ANYTHING,
    args: ANY,
    result: Type.Any,
    traits: Trait.Safepoint | Trait.Throws,
    js: ([callee, ...words]) => `${callee}.code(${words.join(", ")})`,
  },
  /** The governor, and the frames left. A call, since the host discards its code when it first takes a rare branch. */
  EnterFunction: {
    args: ANY,
    result: Type.None,
    reads: Heap.None,
    writes: Heap.Order,
    js: (inputs, _node, emission) => `${emission.constant(checkEntry)}(${inputs.join(", ")})`,
  },

  /** Data: the path, in the compiler's own text, of a part of an engine object that never changes. */
  LoadFixed: { ...PURE, args: ANY, result: Type.Raw, js: path },
  /** Data: the name of a field of a `MemoryInstance`. */
  LoadMemoryField: { args: ANY, result: Type.Any, reads: Heap.Views, writes: Heap.None, js: path },
  /** A view and an address. Data: an `Access`. */
  LoadBytes: { args: ANY, result: Type.Number, reads: Heap.Bytes, writes: Heap.Order, js: access("get") },
  StoreBytes: { args: ANY, result: Type.None, reads: Heap.None, writes: Heap.Bytes, js: access("set") },
  /** Data: what makes an f32 from bits, which a NaN needs to keep its payload. */
  LoadF32: {
    args: ANY,
    result: Type.Number,
    reads: Heap.Bytes,
    writes: Heap.Order,
    js: "(t = $0.getFloat32($1, true)) === t ? t : $d($0.getInt32($1, true))",
  },
  /** Data: what gives the bits of an f32. */
  StoreF32: {
    args: ANY,
    result: Type.None,
    reads: Heap.None,
    writes: Heap.Bytes,
    js: "$2 === $2 ? $0.setFloat32($1, $2, true) : $0.setInt32($1, $d($2), true)",
  },

  /** Data: the path of a field of an engine object, in the compiler's own text. */
  LoadPath: { args: ANY, result: Type.Any, reads: Heap.Instance, writes: Heap.None, js: path },
  StorePath: {
    args: ANY,
    result: Type.None,
    reads: Heap.None,
    writes: Heap.Instance,
    js: ([holder, value], node) => `${holder}.${node.data} = ${value}`,
  },
  /** The slots of an array, or the result registers, and an index that is known to be within them. */
  LoadIndexed: { args: ANY, result: Type.Any, reads: Heap.Instance | Heap.Engine, writes: Heap.None, js: "$0[$1]" },
  StoreIndexed: { args: ANY, result: Type.None, reads: Heap.None, writes: Heap.Instance, js: "$0[$1] = $2" },
});
