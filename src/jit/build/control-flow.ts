// Walks a function's bytecode in offset order, and joins, splits and loops the paths through it.

import { type BytecodeLoop, hasRegister } from "../../bytecode/analysis.ts";
import { writtenRegister } from "../../bytecode/instructions.ts";
import { Flow, OPCODES, Op, Register } from "../../bytecode/opcodes.ts";
import type { SwitchTable } from "../../bytecode/switch-table.ts";
import { JUMP_COMPARISONS } from "../../interpreter/operator-steps.ts";
import type { OpenLoop } from "../../ir/environment.ts";
import type { Node } from "../../ir/graph.ts";
import { OPS } from "../../ir/ops.ts";
import { isWithin, Type } from "../../ir/types.ts";
import { sampled } from "../../process/samples.ts";
import { Hint } from "../../runtime/executable.ts";
import { FRAME_OPS } from "../frame-ops.ts";
import { guestThrow } from "../helpers.ts";
import type { Builder } from "./builder.ts";
import { buildCall } from "./calls.ts";
import { buildInstruction } from "./instructions.ts";
import { buildComparison } from "./operators.ts";
import { type Outcome, Path } from "./path.ts";

/** Builds all that can be reached from `builder.current`, which stands at `start`. */
export function buildFrom(builder: Builder, start: number): void {
  const walker = sampled(new Walker(builder));
  // A graph may enter a loop only at its header. So from inside one, the rest of that turn is built on its own first.
  const enclosing = [...builder.analysis.loops.values()]
    .filter(({ header, end }) => header < start && start < end)
    .reverse();
  let from = start;
  for (const { header, end } of enclosing) {
    walker.walk(from, end);
    from = header;
  }
  walker.walk(from, builder.code.words.length);
}

class Walker {
  private readonly builder: Builder;
  /** Innermost last. */
  private readonly open: { readonly range: BytecodeLoop; readonly loop: OpenLoop }[] = [];

  constructor(builder: Builder) {
    this.builder = builder;
  }

  walk(from: number, to: number): void {
    const { builder, open } = this;
    for (let pc = from; pc < to; pc = builder.nextPc) {
      builder.pc = pc;
      while (open.length > 0 && open[open.length - 1].range.end <= pc) this.closeRange();
      if (builder.analysis.isBlockStart(pc)) this.startBlock();
      if (builder.current === null) continue;
      builder.moveTo(pc);
      builder.realm.meter.tick(256);
      this.instruction();
    }
    while (open.length > 0) this.closeRange();
    if (builder.current !== null) this.jump(to);
  }

  private closeRange(): void {
    this.open.pop();
    this.builder.loopDepth--;
  }

  private startBlock(): void {
    const { builder } = this;
    const { pc, analysis } = builder;
    const paths = builder.pending.get(pc);
    if (paths === undefined) return;
    builder.pending.delete(pc);
    builder.moveTo(pc);
    if (builder.current !== null) paths.push(builder.current);
    if (builder.word(0) === Op.Return && builder.caller !== null) {
      // The caller may branch on the value, and can then take each path on without a join.
      for (const path of paths) {
        builder.current = path;
        this.return(builder.read(1));
      }
      return;
    }
    const live = analysis.liveAt(pc);
    builder.unit.carry((paths.length * paths[0].env.size) >> 3, paths.length);
    builder.current = Path.merge(paths, builder.realm.meter, (register) => hasRegister(live, register));
    if (analysis.handlerTargets.has(pc) && this.isUnreached(pc, Hint.Entered)) builder.exitUnreached(pc, Hint.Entered);
  }

  private isUnreached(pc: number, hint: Hint): boolean {
    const { unit, executable, record } = this.builder;
    return unit.options.prunes && record.surprises < MAX_SURPRISES && !(executable.hints[pc] & hint);
  }

  private instruction(): void {
    const { builder } = this;
    const op = builder.word(0) as Op;
    const delay = builder.unit.options.forcedExitDelay?.() ?? 0;
    if (delay > 0) builder.guard(OPS.CheckCountdown, [], { left: delay });
    if (op === Op.LoopHeader) this.openLoop();
    else if (OPCODES[op].flow === Flow.Branch) this.branch(op);
    else if (op === Op.Jump) this.jump(builder.word(1));
    else if (op === Op.Switch) this.switch();
    else if (op === Op.Return) this.return(builder.read(1));
    else if (op === Op.Throw) this.throw();
    else if (op === Op.Suspend) this.suspend();
    else this.finish(buildInstruction(builder, op));
  }

  private finish(result: Node | Outcome[] | null): void {
    const { builder } = this;
    const { pc, nextPc, code } = builder;
    const destination = writtenRegister(code.words, pc);
    if (
      Array.isArray(result) &&
      result.length > 1 &&
      destination >= 0 &&
      this.gainsFromConstants(result, destination)
    ) {
      // Each outcome runs the next instruction by itself, so those with a constant need no second test.
      const op = code.words[nextPc] as Op;
      const outcomes: Outcome[] = [];
      for (const { path, value } of result) {
        builder.moveTo(nextPc);
        builder.current = path;
        path.env.set(destination, value);
        if (op === Op.Call) outcomes.push(...buildCall(builder));
        else if (op === Op.Return) this.return(builder.read(1));
        else this.branch(op);
      }
      if (op === Op.Call) this.finish(outcomes);
      return;
    }
    const value = Array.isArray(result) ? builder.join(result) : result;
    if (value !== null && destination >= 0) builder.current?.env.set(destination, value);
  }

  private gainsFromConstants(outcomes: readonly Outcome[], register: number): boolean {
    const { nextPc, code, analysis, caller } = this.builder;
    const op = code.words[nextPc] as Op;
    if (analysis.isBlockStart(nextPc)) return false;
    if (op === Op.Call) return code.words[nextPc + 3] === register && outcomes.every(({ value }) => value.isConstant);
    const isTest = OPCODES[op].flow === Flow.Branch || (op === Op.Return && caller !== null);
    return isTest && outcomes.some(({ value }) => value.isConstant);
  }

  private jump(target: number): void {
    const { builder } = this;
    const open = target <= builder.pc ? this.open.find(({ range }) => range.header === target) : undefined;
    if (open === undefined) {
      builder.defer(target, builder.path);
    } else {
      // The header takes the code to be valid. An exit here resumes there, as the jump has been decided.
      const { pc } = builder;
      builder.moveTo(target);
      builder.ensureValid();
      builder.moveTo(pc);
      builder.path.flushFuel(builder.realm.meter);
      open.loop.close(builder.path.env);
    }
    builder.current = null;
  }

  private openLoop(): void {
    const { builder } = this;
    const { pc, analysis, realm } = builder;
    const range = analysis.loops.get(pc) as BytecodeLoop;
    builder.ensureValid();
    builder.path.flushFuel(realm.meter);
    const entryState = builder.speculates ? builder.checkpoint() : null;
    const live = analysis.liveAt(pc);
    const loop = builder.path.env.openLoop((register) =>
      hasRegister(live, register) && hasRegister(range.assigned, register) ? Type.Register : null,
    );
    loop.body.block.entryState = entryState;
    this.open.push({ range, loop });
    builder.loopDepth++;
    builder.current = builder.path.intoLoop(loop.body);
    if (!builder.unit.options.isFuelExact) builder.add(OPS.Poll, [], realm.meter);
    const { code, options } = builder.unit;
    // Only from a loop around its entry does the interpreter soon come back to it.
    if (options.takesTurns && builder.caller === null && pc <= code.entryPc && code.entryPc < range.end)
      builder.guard(FRAME_OPS.CheckTurn, [builder.constant(realm.meter)], code);
    builder.chargeFuel(builder.word(1));
  }

  private branch(op: Op): void {
    const { builder } = this;
    const comparison = JUMP_COMPARISONS.get(op);
    const senseAt = comparison === undefined ? 2 : 3;
    const isTakenNew = this.isUnreached(builder.pc, Hint.Taken);
    const isOneSided = isTakenNew !== this.isUnreached(builder.pc, Hint.NotTaken);
    if (isOneSided) builder.checkpoint();
    let condition = builder.read(1);
    if (comparison !== undefined) condition = buildComparison(builder, comparison, condition, builder.read(2));
    else if (op === Op.JumpIfNullish) condition = builder.isType(condition, Type.Nullish);
    else if (isWithin(condition.type, Type.Cell)) condition = builder.constant(true);

    const { path, pc, nextPc } = builder;
    const target = builder.word(senseAt + 1);
    if (isOneSided && path.checkpoint !== null && !condition.isConstant) {
      builder.guardUnreached(
        OPS.CheckBranch,
        [condition],
        (builder.word(senseAt) === 1) !== isTakenNew,
        pc,
        isTakenNew ? Hint.Taken : Hint.NotTaken,
      );
      this.jump(isTakenNew ? nextPc : target);
      return;
    }
    const [truthy, falsy] = path.env.branch(condition);
    const [taken, notTaken] = builder.word(senseAt) === 1 ? [truthy, falsy] : [falsy, truthy];
    for (const [env, hint, to] of [
      [taken, Hint.Taken, target],
      [notTaken, Hint.NotTaken, nextPc],
    ] as const) {
      if (env === null) continue;
      builder.current = path.with(env);
      if (op === Op.JumpIfTruthy && condition.type === Type.Boolean && !condition.isConstant)
        env.set(builder.word(1), builder.constant(env === truthy));
      if (!condition.isConstant && this.isUnreached(pc, hint)) this.exitAt(to, pc, hint);
      else this.jump(to);
    }
  }

  /** The branch itself may have run guest code, so the exit resumes at its target. */
  private exitAt(target: number, hintPc: number, hint: Hint): void {
    const { builder } = this;
    const { pc } = builder;
    builder.pc = target;
    builder.exitUnreached(hintPc, hint);
    builder.pc = pc;
  }

  private switch(): void {
    const { builder } = this;
    const { pc, nextPc } = builder;
    const table = builder.code.constants[builder.word(2)] as SwitchTable;
    const entries = table.entries();
    const isNumeric = entries.every(([key]) => typeof key === "number");
    builder.unit.carry(entries.length, 0);
    const listed = new Set<number>();
    const cases = new Map<number, number[]>();
    const prunedTargets: number[] = [];
    for (const [key, target] of entries) {
      const list = this.isUnreached(target, Hint.Entered) ? prunedTargets : (cases.get(target) ?? []);
      if (list !== prunedTargets) cases.set(target, list);
      if (isNumeric) list.push(key as number);
      else if (!listed.has(target)) list.push(target);
      listed.add(target);
    }
    const value = builder.read(1);
    const selector = isNumeric ? value : buildTarget(builder, table, value);
    const groups = [...cases.values(), ...(prunedTargets.length > 0 ? [prunedTargets] : [])];
    builder.checkpoint();
    const { path } = builder;
    const arms = path.env.split(OPS.Switch, [selector], groups.length + 1, groups);
    const targets = [...cases.keys()];
    for (const [index, env] of arms.entries()) {
      builder.current = path.with(env);
      if (index < targets.length) this.jump(targets[index]);
      else if (index < groups.length) builder.exitUnreached(pc, Hint.None);
      else if (this.isUnreached(pc, Hint.NotTaken)) builder.exitUnreached(pc, Hint.NotTaken);
      else this.jump(nextPc);
    }
  }

  private return(value: Node): void {
    const { builder } = this;
    if (builder.caller !== null) {
      builder.returns.push(...builder.done(value));
      return;
    }
    builder.path.flushFuel(builder.realm.meter);
    builder.add(OPS.Return, [value]);
    builder.current = null;
  }

  private throw(): void {
    const { builder } = this;
    const value = builder.read(1);
    const catcher = builder.catcher();
    if (catcher !== null) {
      builder.throwTo(catcher, value);
      return;
    }
    builder.path.flushFuel(builder.realm.meter);
    builder.add(OPS.Throw, [
      builder.add(
        OPS.CallAllocator,
        [value, builder.constant(builder.code), builder.constant(builder.pc)],
        guestThrow,
        Type.Raw,
      ),
    ]);
    builder.current = null;
  }

  /** Puts the frame as the interpreter would leave it. Dead registers are cleared, or a census would count them. */
  private suspend(): void {
    const { builder } = this;
    const frame = builder.frame as Node;
    const registers = builder.add(OPS.LoadField, [frame], { name: "registers" }, Type.Raw);
    const live = builder.analysis.liveDuring(builder.pc);
    const entered = builder.analysis.liveAt(builder.unit.code.entryPc);
    for (let register = Register.This; register < builder.code.firstConstantRegister; register++) {
      const isLive = hasRegister(live, register);
      if (!isLive && (register < Register.FirstParameter || !hasRegister(entered, register))) continue;
      const value = isLive ? builder.register(register) : builder.constant(undefined);
      const { root } = value;
      const isUnchanged = root.op === OPS.LoadVariable && root.data === register && root.inputs[0].op === OPS.LoadField;
      if (!isUnchanged) builder.add(OPS.StoreVariable, [registers, value], register);
    }
    builder.add(OPS.StoreField, [frame, builder.constant(builder.pc)], { name: "pc" });
    builder.add(OPS.StoreField, [frame, builder.constant(builder.word(2))], { name: "suspension" });
    this.return(builder.read(3));
  }
}

/** After this many discards for taking a new branch, a function is compiled whole. */
const MAX_SURPRISES = 4;

/** Up to this many comparisons, which the host does by identity where it can, beat a search of the table. */
const MAX_COMPARED_CASES = 10;

function buildTarget(builder: Builder, table: SwitchTable, value: Node): Node {
  if (table.size > MAX_COMPARED_CASES)
    return builder.add(OPS.CallPure, [builder.constant(table), value], lookUpTarget, Type.Int32);
  return table
    .entries()
    .reduceRight(
      (otherwise, [key, target]) =>
        builder.add(OPS.Select, [
          builder.add(OPS.Identical, [value, builder.constant(key)]),
          builder.constant(target),
          otherwise,
        ]),
      builder.constant(-1),
    );
}

function lookUpTarget(table: SwitchTable, value: number | string): number {
  return table.get(value) ?? -1;
}
