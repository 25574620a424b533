import { BOUND_FUNCTION, BoundSlot, isForwarder } from "../../builtins/function/forwarding.ts";
import { Register } from "../../bytecode/opcodes.ts";
import { forwardedSite, spreadValues } from "../../interpreter/call-steps.ts";
import type { Node } from "../../ir/graph.ts";
import { OPS } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { Executable } from "../../runtime/executable.ts";
import { Seen, type Site } from "../../runtime/site.ts";
import { isCallable, isClosure, type JSFunction, type NativeObject, type Value } from "../../runtime/values.ts";
import { FRAME_OPS } from "../frame-ops.ts";
import { recordOf } from "../function-record.ts";
import { applyList, applyTo, callListAt } from "../helpers.ts";
import type { Builder, Case } from "./builder.ts";
import { buildInlined, type CallValues } from "./entries.ts";
import { tryStartGenerator } from "./generators.ts";
import { shouldInline } from "./inlining.ts";
import { buildIntrinsic } from "./intrinsics.ts";
import type { Outcome } from "./path.ts";
import { identityCase, pin } from "./shapes.ts";
import { freshValues } from "./spread.ts";

/** More arguments than this go in a list. */
export const MAX_POSITIONAL = 32;
export const MAX_DISPATCHED_TARGETS = 4;

export function newList(builder: Builder, values: readonly Node[]): Node {
  return builder.add(OPS.NewList, [...values], false, Type.Internal);
}

/** A closure whose code is known, though the closure itself may not be. */
export function callClosure(builder: Builder, executable: Executable, call: CallValues): Outcome[] {
  if (shouldInline(builder, executable)) return buildInlined(builder, executable, call);
  const generator = tryStartGenerator(builder, executable, call);
  if (generator !== null) return builder.done(generator);
  if (call.newTarget !== null && executable.prepare().readsNewTarget) {
    builder.add(OPS.StoreField, [builder.constant(builder.realm.stack), call.newTarget], { name: "newTarget" });
  }
  const isCompiled = executable.isCompiled || executable === builder.unit.code.executable;
  const op = isCompiled ? OPS.Call : OPS.CallInterpreted;
  const result = builder.call(op, [call.callee, call.receiver, ...call.values], executable);
  return call.newTarget !== null && recordOf(executable).returnsNothing ? builder.done() : builder.done(result);
}

/** What `apply` would take from an array that this graph has just made. */
function freshArguments(builder: Builder, array: Node): Node[] | null {
  return array.root.op === OPS.NewArray ? freshValues(builder, array) : null;
}

/** `apply`, with its charge, where the graph knows the values and charges may merge. */
function applyKnown(builder: Builder, site: Site, target: Node, receiver: Node, values: readonly Node[]): Outcome[] {
  // The charge is not a frame state's yet, so a guard of the call must resume before it.
  builder.checkpoint();
  builder.chargeFuel(values.length);
  return callValue(builder, forwardedSite(site), target, receiver, values, false);
}

/** Also through `call.bind(method)`, the way that libraries keep a method safe. `null` for a longer chain. */
function callThroughBound(builder: Builder, bound: NativeObject, values: readonly Node[]): Outcome[] | null {
  const slots = bound.elements as Value[];
  if (slots.length + values.length > MAX_POSITIONAL) return null;
  const isUncurried = slots[BoundSlot.Target] === bound.data.realm.forwarders.call;
  const slot = isUncurried ? BoundSlot.This : BoundSlot.Target;
  const target = slots[slot];
  if (!isCallable(target) || isForwarder(target)) return null;
  const held = slots.slice(slot + 1).map((value) => builder.constant(value));
  const [receiver = builder.constant(undefined), ...rest] = [...held, ...values];
  return callKnown(builder, target, receiver, rest, null);
}

/** `site` has the feedback on what `call` and `apply` go on to. */
export function callKnown(
  builder: Builder,
  target: JSFunction,
  receiver: Node,
  values: readonly Node[],
  site: Site | null,
): Outcome[] {
  const callee = builder.constant(target);
  if (isClosure(target)) return callClosure(builder, target.data, { callee, receiver, values, newTarget: null });
  const native = target as NativeObject;
  const { realm, definition } = native.data;
  const nothing = builder.constant(undefined);
  const unbound = definition === BOUND_FUNCTION ? callThroughBound(builder, native, values) : null;
  if (unbound !== null) return unbound;
  if (
    site !== null &&
    builder.speculates &&
    receiver.type & Type.Callable &&
    (native === realm.forwarders.call || native === realm.forwarders.apply)
  ) {
    const [inner = nothing, ...rest] = values;
    const forwarded = builder.checkType(receiver, Type.Callable);
    if (native === realm.forwarders.call) return callValue(builder, forwardedSite(site), forwarded, inner, rest, false);
    const listed = rest.length > 0 && !builder.unit.options.isFuelExact ? freshArguments(builder, rest[0]) : null;
    if (listed !== null) return applyKnown(builder, site, forwarded, inner, listed);
    return builder.done(
      builder.call(
        OPS.CallEngine,
        [builder.constant(realm), forwarded, inner, rest.length > 0 ? rest[0] : nothing],
        applyTo,
      ),
    );
  }
  const intrinsic =
    builder.speculates && builder.unit.options.hasIntrinsics ? buildIntrinsic(builder, native, receiver, values) : null;
  if (intrinsic !== null) return intrinsic;
  if (definition.call === null)
    return builder.done(
      builder.call(FRAME_OPS.CallListNative, [receiver, newList(builder, values), callee], native.data),
    );
  return builder.done(builder.call(FRAME_OPS.CallNative, [receiver, ...values.slice(0, 4)], native.data));
}

export function codeCase(builder: Builder, callee: Node, executable: Executable, build: Case["build"]): Case {
  return {
    test: () => builder.add(OPS.HasExecutable, [callee], executable),
    check: () => builder.guard(OPS.CheckExecutable, [callee], executable),
    refine: () => builder.refine(callee, Type.Callable),
    build,
  };
}

function targetCase(
  builder: Builder,
  site: Site,
  callee: Node,
  target: JSFunction,
  receiver: Node,
  values: readonly Node[],
  forwards: boolean,
): Case {
  const { data } = target;
  if (data instanceof Executable && (data.closureCount > 1 || site.seen & Seen.ManyClosures)) {
    return codeCase(builder, callee, data, (checked) =>
      callClosure(builder, data, { callee: checked, receiver, values, newTarget: null }),
    );
  }
  return identityCase(builder, callee, target, () =>
    callKnown(builder, target, receiver, values, forwards ? site : null),
  );
}

/** `forwards` is false once `site` is itself the feedback of a `call` or an `apply`. */
function callValue(
  builder: Builder,
  site: Site,
  callee: Node,
  receiver: Node,
  values: readonly Node[],
  forwards = true,
): Outcome[] {
  const { root } = callee;
  const viaList = (): Outcome[] =>
    builder.done(builder.callEngine(callListAt, [site, callee, receiver, newList(builder, values)]));
  if (values.length > MAX_POSITIONAL || !(callee.type & Type.Callable)) return viaList();
  if (root.isConstant) return callKnown(builder, root.data as JSFunction, receiver, values, forwards ? site : null);
  if (root.op === OPS.NewClosure)
    return callClosure(builder, root.inputs[1].data as Executable, { callee: root, receiver, values, newTarget: null });

  const direct = (checked: Node): Outcome[] =>
    builder.done(builder.call(OPS.Call, [checked, receiver, ...values], null));
  const general = (): Outcome[] => {
    if (builder.speculates) return direct(builder.checkType(callee, Type.Callable));
    return builder.ifElse(
      builder.isType(callee, Type.Callable),
      () => direct(builder.refine(callee, Type.Callable)),
      viaList,
    );
  };
  const targets = !builder.speculates || site.seen & Seen.Generic ? [] : (site.targets ?? []);
  if (targets.length === 1)
    return builder.dispatch([targetCase(builder, site, callee, targets[0], receiver, values, forwards)]);
  const isWorthy = (target: JSFunction): boolean => !isClosure(target) || shouldInline(builder, target.data);
  const chosen = targets.length > MAX_DISPATCHED_TARGETS ? [] : targets.filter(isWorthy);
  const cases = chosen.map((target) => targetCase(builder, site, callee, target, receiver, values, forwards));
  return builder.dispatch(cases, chosen.length === targets.length && chosen.length > 0 ? null : general);
}

export function buildCall(builder: Builder): Outcome[] {
  return callValue(builder, builder.site(2), builder.read(3), builder.read(4), builder.readList(5));
}

export function spreadList(builder: Builder, array: Node): Node {
  return builder.callEngine(spreadValues, [array], Type.Internal, OPS.CallQuiet);
}

export function buildCallSpread(builder: Builder): Outcome[] {
  const [site, callee, receiver, array] = [builder.site(2), builder.read(3), builder.read(4), builder.read(5)];
  const values = freshValues(builder, array);
  if (values !== null) return callValue(builder, site, callee, receiver, values);
  return builder.done(builder.callEngine(callListAt, [site, callee, receiver, spreadList(builder, array)]));
}

/** Only while the function has done without an arguments object: see arguments.ts. */
export function buildApplyList(builder: Builder): Outcome[] {
  const [site, receiver, list] = [builder.site(2), builder.read(5), builder.register(Register.Arguments)];
  pin(builder, builder.read(3), builder.realm.forwarders.apply);
  const target = builder.checkType(builder.read(4), Type.Callable);
  if (list.op !== OPS.Virtual) return builder.done(builder.callEngine(applyList, [target, receiver, list]));
  if (!builder.unit.options.isFuelExact) return applyKnown(builder, site, target, receiver, list.inputs);
  return builder.done(builder.callEngine(applyList, [target, receiver, newList(builder, list.inputs)]));
}
