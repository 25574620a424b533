import type { Node } from "../ir/graph.ts";
import { defineOps, type Emission, Heap, Trait } from "../ir/op-info.ts";
import { Type } from "../ir/types.ts";
import type { NativeFunction } from "../runtime/natives.ts";
import type { Realm } from "../runtime/realm.ts";
import { finishNative } from "./helpers.ts";

const CALLS_NATIVE = {
  args: [Type.Any],
  result: Type.Register,
  reads: Heap.All,
  writes: Heap.All,
  traits: Trait.Safepoint | Trait.Throws | Trait.NeedsRootedInputs,
};

/** Whatever the function roots is released when it returns. */
function nativeCall(realm: Realm, call: unknown, inputs: readonly string[], emission: Emission): string {
  const name = (value: unknown): string => emission.constant(value);
  return `${name(finishNative)}(${name(realm)}, ${name(realm.stack)}.rootCount, ${name(call)}(${[name(realm), ...inputs].join(", ")}))`;
}

/** Ops that take part in the frame protocol of runtime/call-stack.ts. */
export const FRAME_OPS = defineOps({
  /** Resets the stack to this frame after a throw, from the prologue's variables. Gives the guest's exception. */
  Recover: { args: [Type.Raw], result: Type.Value, reads: Heap.All, writes: Heap.All, js: "$d($0, s, r, q)" },
  /**
   * The meter. Data: the code. The host folds no constants into code that it enters in the middle of a loop, so code that
   * took over a frame hands it back now and then, and is called afresh.
   */
  CheckTurn: {
    args: [Type.Any],
    result: Type.None,
    reads: Heap.None,
    writes: Heap.Order,
    traits: Trait.FollowsPoll,
    failsIf: "($0.polls - $d.enteredAtPoll & 0xfffffff) > $d.turnPolls",
    exit: "forced",
  },
  /** Data: the `CallStack`. Whoever catches an exception resets the count. */
  CountReentries: {
    args: [Type.Int32],
    result: Type.None,
    reads: Heap.None,
    writes: Heap.Order,
    js: "$d.reentries += $0",
  },
  /** receiver, arguments. Data: a `NativeFunction` with a fixed signature. */
  CallNative: {
    ...CALLS_NATIVE,
    js: (inputs, { data }: Node, emission) =>
      nativeCall((data as NativeFunction).realm, (data as NativeFunction).definition.call, inputs, emission),
  },
  /** receiver, a list, the function. Data: its `NativeFunction`, which takes a list. */
  CallListNative: {
    ...CALLS_NATIVE,
    js: (inputs, { data }: Node, emission) =>
      nativeCall((data as NativeFunction).realm, (data as NativeFunction).definition.callList, inputs, emission),
  },
  /** Data: a realm, and one of the interpreter's runtime calls or a built-in's `construct`. */
  CallRuntime: {
    ...CALLS_NATIVE,
    js(inputs, { data }, emission) {
      const { realm, call } = data as { realm: Realm; call: unknown };
      return nativeCall(realm, call, inputs, emission);
    },
  },
});
