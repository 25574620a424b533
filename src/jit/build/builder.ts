// What the builders of single instructions work with: the current path, guards, calls and frame states.

import { type BytecodeAnalysis, hasRegister, type RegisterSet } from "../../bytecode/analysis.ts";
import { type FunctionCode, handlerAt } from "../../bytecode/function-code.ts";
import { instructionLength, writtenRegister } from "../../bytecode/instructions.ts";
import { Op, Register } from "../../bytecode/opcodes.ts";
import { type Environment, mergeValues } from "../../ir/environment.ts";
import { type Graph, Node } from "../../ir/graph.ts";
import { type ExitReason, Heap, type OpInfo, Trait } from "../../ir/op-info.ts";
import { OPS } from "../../ir/ops.ts";
import { isWithin, Type } from "../../ir/types.ts";
import { DEEP_REENTRIES } from "../../runtime/call-stack.ts";
import { callCount } from "../../runtime/decoded.ts";
import type { Executable, Hint } from "../../runtime/executable.ts";
import { listOf, mapToList } from "../../runtime/host-lists.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { Site } from "../../runtime/site.ts";
import type { CompiledCode } from "../compiled-code.ts";
import type { FrameDescription, UnreachedOrigin } from "../deoptimizer.ts";
import type { Origin } from "../events.ts";
import { FRAME_OPS } from "../frame-ops.ts";
import { type FunctionRecord, recordOf } from "../function-record.ts";
import type { Compilation } from "./compilation.ts";
import { type Outcome, Path } from "./path.ts";

/** The call that a function is inlined at. The caller's builder stays at that instruction meanwhile. */
export interface InlinedCall {
  readonly builder: Builder;
  readonly env: Environment;
  /** What `new` gives if the function returns no object, or `undefined`. */
  readonly constructed: Node;
}

export interface Case {
  /** Whether this case applies. */
  test(): Node;
  /** The same as a guard, for the last case. Its result, or that of `refine`, goes to `build`. */
  check(): Node;
  refine(): Node;
  build(checked: Node): Outcome[];
}

const REENTRIES = { name: "reentries" };

/** Builds one function, or one inlined call of it. */
export class Builder {
  readonly unit: Compilation;
  readonly graph: Graph;
  readonly executable: Executable;
  readonly realm: Realm;
  readonly code: FunctionCode;
  readonly record: FunctionRecord;
  readonly analysis: BytecodeAnalysis;
  readonly caller: InlinedCall | null;
  readonly depth: number;
  /** How many calls of accessors and of built-ins' callbacks are inlined around this function. The stack counts those. */
  readonly outerReentries: number;
  /** The same, with those that this instruction is making. */
  reentries: number;
  /** The interpreter frame that the code takes over, if it does. */
  frame: Node | null = null;
  /** The closure, where it is a constant. Exits pass it on, so that a later loop entry can specialize on it too. */
  knownCallee: Node | null = null;
  pc = 0;
  origin: Origin;
  /** How many loops are open here, in the callers too. */
  loopDepth: number;
  /** The paths that have jumped ahead, by offset. */
  readonly pending = new Map<number, Path[]>();
  readonly returns: Outcome[] = [];
  /** `null` where nothing can be reached. */
  current: Path | null = null;
  private callerState: Node | null = null;

  constructor(unit: Compilation, executable: Executable, caller: InlinedCall | null) {
    this.unit = unit;
    this.graph = unit.graph;
    this.executable = executable;
    this.realm = executable.realm;
    this.code = executable.prepare();
    this.record = recordOf(executable);
    this.analysis = this.record.analysis;
    this.caller = caller;
    this.depth = caller === null ? 1 : caller.builder.depth + 1;
    this.outerReentries = caller?.builder.reentries ?? 0;
    this.reentries = this.outerReentries;
    this.loopDepth = caller?.builder.loopDepth ?? 0;
    this.origin = this.moveTo(0);
  }

  get path(): Path {
    return this.current as Path;
  }

  /** Whether this instruction may rely on its feedback. */
  get speculates(): boolean {
    return this.unit.options.speculates && !this.record.hasFailedAt(this.pc);
  }

  get hint(): Hint {
    return this.executable.hints[this.pc];
  }

  /** How often this instruction has run for each run of the whole code. Only calls are counted. */
  get callFrequency(): number {
    const op = this.word(0);
    const { executable, pc } = this;
    const own = op === Op.Call || op === Op.Construct ? callCount(executable, pc) / Math.max(1, executable.entries) : 1;
    return own * (this.caller?.builder.callFrequency ?? 1);
  }

  get nextPc(): number {
    return this.pc + instructionLength(this.code.words, this.pc);
  }

  moveTo(pc: number): Origin {
    this.pc = pc;
    this.origin = { executable: this.executable, pc, caller: this.caller?.builder.origin ?? null };
    this.graph.origin = this.origin;
    return this.origin;
  }

  /** The instruction's operands count from 1. */
  word(operand: number): number {
    return this.code.words[this.pc + operand];
  }

  read(operand: number): Node {
    return this.register(this.word(operand));
  }

  readList(operand: number): Node[] {
    const values = listOf<Node>();
    for (let index = 1; index <= this.word(operand); index++) values.push(this.read(operand + index));
    return values;
  }

  site(operand: number): Site {
    return this.executable.sites[this.word(operand)];
  }

  register(register: number): Node {
    const { code } = this;
    if (register >= code.firstConstantRegister) return this.constant(code.registers[register]);
    return this.path.env.get(register) ?? this.constant(undefined);
  }

  constant(value: unknown): Node {
    return this.graph.constant(value);
  }

  /** An op that neither exits nor throws. */
  add(op: OpInfo, inputs: Node[], data: unknown = null, type: Type | null = null): Node {
    const { path } = this;
    const node = path.env.add(op, inputs, data);
    if (type !== null) node.type = type;
    if (op.writes === Heap.None) return node;
    // An exit to the checkpoint would make a younger object again, so writing to one changes nothing visible.
    const { checkpoint } = path;
    // A store with one input has only the value that it stores.
    const target = inputs.length > 1 ? inputs[0].root : node;
    const isUnseen =
      checkpoint !== null &&
      op.loadedBy !== null &&
      (target.op.traits & Trait.Allocates) !== 0 &&
      target.id > checkpoint.id;
    if (!isUnseen) path.checkpoint = null;
    if (op.writes & Heap.Validity) path.mayBeInvalid = true;
    if (op.writes & Heap.Shapes && op.alias === null) path.forgetShapes();
    return node;
  }

  /** It must come before the instruction's own effects, since an exit runs the instruction again. */
  guard(op: OpInfo, inputs: Node[], data: unknown = null): Node {
    const state = this.checkpoint();
    const node = this.path.env.add(op, inputs, data);
    node.state = state;
    return node;
  }

  /** An op that may throw. Inside a `try` it ends the block. */
  call(op: OpInfo, inputs: Node[], data: unknown, type: Type = Type.Value): Node {
    this.path.flushFuel(this.realm.meter);
    const reentries = op.writes === Heap.All ? this.reentries : 0;
    this.countReentries(reentries);
    const node = this.add(op, inputs, data, type);
    const catcher = this.catcher();
    if (catcher !== null) this.catchInto(catcher);
    this.countReentries(-reentries);
    return node;
  }

  /** Builds a call that the interpreter makes through the engine, and so as re-entry. It exits before that gets deep. */
  reenter(build: () => Outcome[]): Outcome[] {
    const reentries = this.add(OPS.LoadField, [this.constant(this.realm.stack)], REENTRIES, Type.Int32);
    this.guard(OPS.CheckBounds, [reentries, this.constant(DEEP_REENTRIES - 1 - this.reentries)]);
    this.reentries++;
    const outcomes = build();
    this.reentries--;
    return outcomes;
  }

  private countReentries(count: number): void {
    if (count !== 0) this.add(FRAME_OPS.CountReentries, [this.constant(count)], this.realm.stack);
  }

  private catchInto(catcher: Builder): void {
    const { path } = this;
    const [returned, thrown] = path.env.split(OPS.Catch, [], 2);
    this.current = path.with(thrown);
    this.throwTo(catcher, this.add(FRAME_OPS.Recover, [this.add(OPS.Caught, [])], this.unit.helpers.recover));
    this.current = path.with(returned);
  }

  /** Calls an engine function whose first parameter is the realm. Arguments that are not nodes are constants. */
  callEngine(
    engineFunction: unknown,
    values: readonly unknown[],
    type: Type = Type.Value,
    op: OpInfo = OPS.CallEngine,
  ): Node {
    return this.call(
      op,
      mapToList([this.realm, ...values], (value) => this.toNode(value)),
      engineFunction,
      type,
    );
  }

  toNode(value: unknown): Node {
    return value instanceof Node ? value : this.constant(value);
  }

  /** The innermost function, among this one and those that inline it, with a handler here. */
  catcher(): Builder | null {
    return handlerAt(this.code, this.pc) !== undefined ? this : (this.caller?.builder.catcher() ?? null);
  }

  throwTo(catcher: Builder, value: Node): void {
    let { env } = this.path;
    for (let inner: Builder = this; inner !== catcher; inner = (inner.caller as InlinedCall).builder) {
      env = (inner.caller as InlinedCall).env.at(env.block);
    }
    const { target, register } = handlerAt(catcher.code, catcher.pc) as { target: number; register: number };
    env.set(register, value);
    catcher.defer(target, this.path.with(env));
    this.current = null;
  }

  /** Leaves `path` to be taken up at a later offset. */
  defer(target: number, path: Path): void {
    const paths = this.pending.get(target);
    if (paths === undefined) this.pending.set(target, [path]);
    else paths.push(path);
  }

  /** Relies on a watchpoint from here on. */
  depend(fact: { watch(dependent: CompiledCode): void }): void {
    this.unit.watch(fact);
    this.ensureValid();
  }

  ensureValid(): void {
    if (!this.path.mayBeInvalid) return;
    this.guard(OPS.CheckValid, [], this.unit.code);
    this.path.mayBeInvalid = false;
  }

  chargeFuel(units: number): void {
    const { path, realm } = this;
    path.pendingFuel += units;
    if (!this.unit.options.isFuelExact || units === 0) return;
    path.flushFuel(realm.meter);
    this.add(OPS.Poll, [], realm.meter);
  }

  /** `units` is a small int32: unless fuel is exact, it waits for the next poll. */
  chargeComputedFuel(units: Node): void {
    const { meter } = this.realm;
    this.add(OPS.Charge, [units], meter);
    if (this.unit.options.isFuelExact) this.add(OPS.Poll, [], meter);
  }

  checkType(value: Node, type: Type): Node {
    return isWithin(value.type, type) ? value : this.guard(OPS.CheckType, [value], type);
  }

  isType(value: Node, type: Type): Node {
    if (isWithin(value.type, type) || !(value.type & type)) return this.constant((value.type & type) !== 0);
    return this.add(OPS.IsType, [value], type);
  }

  refine(value: Node, type: Type): Node {
    return value.isConstant ? value : this.add(OPS.Refine, [value], type);
  }

  exit(reason: ExitReason): void {
    this.guard(OPS.Exit, [], reason);
    this.current = null;
  }

  /** An exit that sets the hint whose absence led to it. */
  exitUnreached(hintPc: number, hint: Hint): void {
    this.guardUnreached(OPS.Exit, [], "unreached", hintPc, hint);
    this.current = null;
  }

  guardUnreached(op: OpInfo, inputs: Node[], data: unknown, hintPc: number, hint: Hint): void {
    const { executable, pc, caller } = this.origin;
    const origin: UnreachedOrigin = { executable, pc, caller, hintPc, hint };
    this.guard(op, inputs, data).origin = origin;
  }

  /** Ends the instruction on the current path. */
  done(value: Node = this.constant(undefined)): Outcome[] {
    const { path } = this;
    this.current = null;
    // A store gives nothing that a phi could take.
    return [{ path, value: value.op.result === Type.None ? this.constant(undefined) : value }];
  }

  ifElse(condition: Node, whenTruthy: () => Outcome[], whenFalsy: () => Outcome[]): Outcome[] {
    const { path } = this;
    const [truthy, falsy] = path.env.branch(condition);
    const arm = (env: Environment | null, build: () => Outcome[]): Outcome[] => {
      if (env === null) return [];
      this.current = path.with(env);
      return build();
    };
    return [...arm(truthy, whenTruthy), ...arm(falsy, whenFalsy)];
  }

  /** Takes the first case that applies. Without `otherwise`, one of them must. */
  dispatch(cases: readonly Case[], otherwise: (() => Outcome[]) | null = null): Outcome[] {
    if (cases.length === 0) return (otherwise as () => Outcome[])();
    const first = cases[0];
    if (cases.length === 1 && otherwise === null) return first.build(first.check());
    this.checkpoint();
    return this.ifElse(
      first.test(),
      () => first.build(first.refine()),
      () => this.dispatch(cases.slice(1), otherwise),
    );
  }

  /** Goes on from all the outcomes, with their value. `null` if there are none. */
  join(outcomes: readonly Outcome[]): Node | null {
    if (outcomes.length === 0) return null;
    this.current = Path.merge(
      mapToList(outcomes, ({ path }) => path),
      this.realm.meter,
    );
    return mergeValues(
      this.graph,
      this.path.env.block,
      mapToList(outcomes, ({ value }) => value),
    );
  }

  /** Where an exit from here resumes: this instruction, or an earlier one that is safe to run again. */
  checkpoint(): Node {
    const { path } = this;
    path.checkpoint ??= this.frameState(path.env, this.analysis.liveAt(this.pc), path.pendingFuel);
    return path.checkpoint;
  }

  private frameState(env: Environment, live: RegisterSet, pendingFuel: number): Node {
    const registers: number[] = [];
    const inputs: Node[] = [];
    for (let register = 0; register < env.size; register++) {
      const value = env.get(register);
      if (
        value === null ||
        !hasRegister(live, register) ||
        (value.isConstant && value.data === undefined && register >= Register.FirstParameter)
      )
        continue;
      registers.push(register);
      inputs.push(value);
    }
    if (this.knownCallee !== null && !hasRegister(live, Register.Callee)) {
      registers.push(Register.Callee);
      inputs.push(this.knownCallee);
    }
    const { caller, executable, pc } = this;
    const outer = caller?.builder;
    const description: FrameDescription = {
      executable,
      pc,
      registers,
      pendingFuel,
      depth: this.depth,
      resultRegister: outer === undefined ? -1 : writtenRegister(outer.code.words, outer.pc),
      returnPc: outer?.nextPc ?? 0,
      reentries: this.outerReentries - (outer?.outerReentries ?? 0),
    };
    if (caller !== null)
      this.callerState ??= caller.builder.frameState(
        caller.env,
        caller.builder.analysis.liveDuring(caller.builder.pc),
        0,
      );
    inputs.push(
      caller?.constructed ?? this.constant(undefined),
      this.callerState ?? this.frame ?? this.constant(undefined),
    );
    this.unit.carry(inputs.length + (this.callerState?.inputs.length ?? 0), inputs.length);
    return this.graph.node(OPS.FrameState, inputs, description);
  }
}
