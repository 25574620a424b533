// How a graph starts: from a call, from an interpreter frame, or inside another function.

import { hasRegister } from "../../bytecode/analysis.ts";
import { FunctionKind } from "../../bytecode/function-code.ts";
import { Register } from "../../bytecode/opcodes.ts";
import { Environment } from "../../ir/environment.ts";
import type { Node } from "../../ir/graph.ts";
import { OPS } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { sampled } from "../../process/samples.ts";
import type { Executable } from "../../runtime/executable.ts";
import type { Frame } from "../../runtime/frame.ts";
import { argumentAt, type Closure, type Value } from "../../runtime/values.ts";
import { Watchpoint } from "../../runtime/watchpoint.ts";
import { releaseRegisters } from "../helpers.ts";
import { settleArguments } from "./arguments.ts";
import { Builder } from "./builder.ts";
import type { Compilation } from "./compilation.ts";
import { buildFrom } from "./control-flow.ts";
import { type Outcome, Path } from "./path.ts";

export interface CallValues {
  readonly callee: Node;
  readonly receiver: Node;
  readonly values: readonly Node[];
  /** `null` for a call without `new`. */
  readonly newTarget: Node | null;
}

function start(unit: Compilation): Builder {
  const builder = new Builder(unit, unit.code.executable, null);
  const blank = new Array<Node>(builder.code.firstConstantRegister).fill(builder.constant(undefined));
  builder.current = sampled(new Path(new Environment(unit.graph, unit.graph.entry, blank)));
  return builder;
}

/** While a function has one closure, that closure and its scope are constants. */
function onlyClosure(builder: Builder, closure: Closure | undefined): Node | null {
  const { executable } = builder;
  if (executable.closureCount !== 1 || closure === undefined) return null;
  executable.onlyClosure ??= new Watchpoint();
  builder.unit.watch(executable.onlyClosure);
  builder.knownCallee = builder.constant(closure);
  return builder.knownCallee;
}

function scopeOf(builder: Builder, callee: Node): Node {
  const { root } = callee;
  if (root.isConstant) return builder.constant((root.data as Closure).elements);
  return root.op === OPS.NewClosure ? root.inputs[0] : builder.add(OPS.LoadClosureScope, [callee]);
}

export function buildFunction(unit: Compilation, closure: Closure): void {
  const builder = start(unit);
  const { code, realm } = builder;
  const { env } = builder.path;
  const parameter = (position: number, type: Type): Node => builder.add(OPS.Parameter, [], position, type);
  const callee = onlyClosure(builder, closure) ?? parameter(0, Type.Callable);
  env.set(Register.Callee, callee);
  env.set(
    Register.This,
    parameter(1, code.template.kind === FunctionKind.DerivedConstructor ? Type.Value | Type.Hole : Type.Value),
  );
  const list = code.readsArguments ? parameter(3, Type.Internal) : null;
  if (list !== null) env.set(Register.Arguments, list);
  for (let index = 0; index < code.parameterCount; index++) {
    const value =
      list === null
        ? parameter(3 + index, Type.Value)
        : builder.add(OPS.CallPure, [list, builder.constant(index)], argumentAt, Type.Value);
    env.set(Register.FirstParameter + index, value);
  }
  env.set(Register.Scope, scopeOf(builder, callee));
  if (code.readsNewTarget) {
    const stack = builder.constant(realm.stack);
    env.set(
      Register.NewTarget,
      builder.add(OPS.LoadField, [stack], { name: "newTarget" }, Type.Callable | Type.Undefined),
    );
    builder.add(OPS.StoreField, [stack, builder.constant(undefined)], { name: "newTarget" });
  }
  builder.chargeFuel(code.entryWeight);
  if (!unit.options.isFuelExact) builder.add(OPS.Poll, [], realm.meter);
  settleArguments(builder);
  buildFrom(builder, 0);
}

/** `sample` stands at the entry. It says which registers hold numbers, so that loops need not check them again. */
export function buildFrameEntry(unit: Compilation, sample: Frame): void {
  const builder = start(unit);
  const { entryPc } = unit.code;
  const { env } = builder.path;
  builder.moveTo(entryPc);
  const frame = builder.add(OPS.Parameter, [], 0, Type.Internal);
  builder.frame = frame;
  const registers = builder.add(OPS.LoadField, [frame], { name: "registers" }, Type.Raw);
  const live = builder.analysis.liveAt(entryPc);
  const loaded: number[] = [];
  for (let register = 0; register < env.size; register++) {
    if (!hasRegister(live, register)) continue;
    const isList = register === Register.Arguments && !builder.executable.needsArgumentsObject;
    env.set(register, builder.add(OPS.LoadVariable, [registers], register, isList ? Type.Internal : Type.Register));
    loaded.push(register);
  }
  const callee = onlyClosure(builder, sample.callee);
  if (callee !== null) {
    env.set(Register.Callee, callee);
    env.set(Register.Scope, scopeOf(builder, callee));
  }
  if (builder.speculates && builder.analysis.loops.has(entryPc) && !builder.record.failures.has(entryPc)) {
    builder.checkpoint();
    for (const register of loaded) {
      const value = sample.registers[register];
      if (typeof value !== "number") continue;
      env.set(register, builder.checkType(builder.register(register), Type.Number));
    }
  }
  if (!builder.executable.isCoroutine) builder.add(OPS.CallWriter, [frame], releaseRegisters, Type.Undefined);
  if (hasRegister(live, Register.Arguments)) settleArguments(builder);
  buildFrom(builder, entryPc);
}

const listOf = (values: Value[]): Value[] => values;

export function buildInlined(outer: Builder, executable: Executable, call: CallValues): Outcome[] {
  const { unit, path } = outer;
  const { callee, receiver, values, newTarget } = call;
  unit.options.listener?.({ kind: "inlined", id: unit.code.id, callee: executable, origin: outer.origin });
  const scope = scopeOf(outer, callee);
  const nothing = outer.constant(undefined);
  // Guards in the callee resume before the call for as long as that is safe, and then need none of its values.
  outer.checkpoint();
  const builder = new Builder(unit, executable, {
    builder: outer,
    env: path.env,
    constructed: newTarget === null ? nothing : receiver,
  });
  const { code } = builder;
  unit.inlinedSize += code.words.length;
  const registers = new Array<Node>(code.firstConstantRegister).fill(nothing);
  registers[Register.Callee] = callee;
  registers[Register.This] = receiver;
  registers[Register.Scope] = scope;
  registers[Register.NewTarget] = newTarget ?? nothing;
  if (code.readsArguments) registers[Register.Arguments] = unit.graph.node(OPS.Virtual, [...values], listOf);
  for (const [index, value] of values.slice(0, code.parameterCount).entries())
    registers[Register.FirstParameter + index] = value;
  builder.current = path.with(new Environment(unit.graph, path.env.block, registers));
  outer.current = null;
  builder.chargeFuel(code.entryWeight);
  buildFrom(builder, 0);
  unit.graph.origin = outer.origin;
  return builder.returns.map((returned) => ({
    path: returned.path.with(path.env.at(returned.path.env.block)),
    value: returned.value,
  }));
}
