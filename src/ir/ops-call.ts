// Calls from JavaScript code into guest functions and into the engine. The front end sets each result's type.
import type { Node } from "./graph.ts";
import { defineOps, type Emission, Heap, Trait } from "./op-info.ts";
import { Type } from "./types.ts";

const ANY = [Type.Any];
const ANYTHING = { reads: Heap.All, writes: Heap.All };
const CALLS = Trait.Safepoint | Trait.Throws;

function callData(inputs: readonly string[], node: Node, emission: Emission): string {
  return `${emission.constant(node.data)}(${inputs.join(", ")})`;
}

/** A field of an engine object. Its name is the compiler's own text. */
export interface EngineField {
  readonly name: string;
}

const fieldName = (node: Node): string => (node.data as EngineField).name;

export const CALL_OPS = defineOps({
  /**
   * callee, receiver, arguments. Data: the callee's `data`, where that is known. The host binds a plain call to the entry
   * that it has seen, and discards its code when another comes. It does not bind one made through `call`.
   */
  Call: {
    ...ANYTHING,
    args: [Type.Callable, Type.Any],
    result: Type.Value,
    traits: CALLS | Trait.RepeatsInputs,
    js([callee, receiver, ...values], node, emission) {
      const passed = [callee, receiver, values.length, ...values].join(", ");
      return node.data === null
        ? `${callee}.data.entry.call(void 0, ${passed})`
        : `${emission.constant(node.data)}.entry(${passed})`;
    },
  },
  /** For a known callee that is still interpreted, so that its entry will change. */
  CallInterpreted: {
    ...ANYTHING,
    args: [Type.Callable, Type.Any],
    result: Type.Value,
    traits: CALLS,
    js: ([callee, receiver, ...values], node, emission) =>
      `${emission.constant(node.data)}.entry.call(void 0, ${[callee, receiver, values.length, ...values].join(", ")})`,
  },
  /** Data: an engine function, which may run guest code. */
  CallEngine: { ...ANYTHING, args: ANY, result: Type.Register, traits: CALLS | Trait.NeedsRootedInputs, js: callData },
  /**
   * Data: an engine function that may allocate and throw, but runs no guest code, charges no fuel, and changes nothing
   * that exists. So an exit may run it again.
   */
  CallQuiet: {
    args: ANY,
    result: Type.Register,
    reads: Heap.All,
    writes: Heap.None,
    traits: CALLS | Trait.NeedsRootedInputs,
    js: callData,
  },
  /** As `CallQuiet`, for a function that neither runs a census nor throws to the guest. */
  CallAllocator: {
    args: ANY,
    result: Type.Register,
    reads: Heap.All,
    writes: Heap.None,
    traits: Trait.Allocates,
    js: callData,
  },
  /** As `CallAllocator`, for a function that gives the same answer while the heap is the same. */
  CallReader: { args: ANY, result: Type.Register, reads: Heap.All, writes: Heap.None, js: callData },
  /** As `CallReader`, for a function that reads only the sizes of buffers. */
  CallViewReader: { args: ANY, result: Type.Register, reads: Heap.Views, writes: Heap.None, js: callData },
  /** As `CallAllocator`, for a function that writes to a buffer. */
  CallBytesWriter: { args: ANY, result: Type.None, reads: Heap.None, writes: Heap.Bytes, js: callData },
  /** As `CallAllocator`, for a function that changes the engine's own state. */
  CallWriter: { args: ANY, result: Type.Register, reads: Heap.All, writes: Heap.Engine, js: callData },

  /** As `CallAllocator`, for a function that adds to the end of a list. */
  CallAppender: { args: ANY, result: Type.None, reads: Heap.All, writes: Heap.Lengths, js: callData },

  /** As `CallWriter`, for a function that may throw to the guest. */
  CallThrowingWriter: {
    args: ANY,
    result: Type.Register,
    reads: Heap.All,
    writes: Heap.Engine,
    traits: CALLS | Trait.NeedsRootedInputs,
    js: callData,
  },
  /** As `CallAllocator`, for a function that overwrites or adds fields. */
  CallSlotWriter: { args: ANY, result: Type.Register, reads: Heap.All, writes: Heap.Slots | Heap.Shapes, js: callData },

  /** Data: an `EngineField`. */
  LoadField: {
    args: ANY,
    result: Type.Any,
    reads: Heap.Engine,
    writes: Heap.None,
    alias: fieldName,
    js: ([holder], node) => `${holder}.${fieldName(node)}`,
  },
  StoreField: {
    args: ANY,
    result: Type.None,
    reads: Heap.None,
    writes: Heap.Engine,
    alias: fieldName,
    js: ([holder, value], node) => `${holder}.${fieldName(node)} = ${value}`,
  },
});
