// Jumps that leave statements, and the clean-up code that they must pass on their way.
import { Op } from "../opcodes.ts";
import { Label, type Region } from "./assembler.ts";
import type { Builder } from "./builder.ts";

/** Where a `break` or a `continue` may go. */
interface JumpTarget {
  readonly kind: "break" | "continue";
  readonly parent: Control | null;
  readonly names: readonly string[];
  /** It takes a jump that has no label. */
  readonly isDefault: boolean;
  readonly label: Label;
}

/** Code that has to be cleaned up after. Each way out of it leads first to a landing of its own. */
interface Barrier {
  readonly kind: "barrier";
  readonly parent: Control | null;
  /** By where they go on to. `null` is the caller. */
  readonly landings: Map<JumpTarget | null, Label>;
  /** Carries the value of a `return`. */
  readonly valueRegister: number;
}

export type Control = JumpTarget | Barrier;

/** How the code before a finalizer ended. Higher numbers stand for jumps. */
export const enum Ending {
  Normal,
  Throw,
}

/** Binds the target's label after the body. */
export function withTarget(
  builder: Builder,
  kind: JumpTarget["kind"],
  names: readonly string[],
  isDefault: boolean,
  emitBody: (label: Label) => void,
): void {
  const parent = builder.control;
  const label = new Label();
  builder.control = { kind, parent, names, isDefault, label };
  emitBody(label);
  builder.control = parent;
  builder.bind(label);
}

function leave(builder: Builder, target: JumpTarget | null, value: number): void {
  for (let control = builder.control; control !== target && control !== null; control = control.parent) {
    if (control.kind !== "barrier" || !builder.isReachable) continue;
    const landing = control.landings.get(target) ?? new Label();
    control.landings.set(target, landing);
    if (target === null) builder.move(control.valueRegister, value);
    builder.jump(landing);
    return;
  }
  if (target === null) builder.emit(Op.Return, value);
  else builder.jump(target.label);
}

export function emitReturn(builder: Builder, value: number): void {
  leave(builder, null, value);
}

export function findTarget(builder: Builder, kind: JumpTarget["kind"], name: string | undefined): JumpTarget {
  for (let control = builder.control; control !== null; control = control.parent) {
    if (control.kind !== kind) continue;
    if (name === undefined ? control.isDefault : control.names.includes(name)) return control;
  }
  throw new Error(`The parser let a ${kind} through that has no target`);
}

export function emitJump(builder: Builder, target: JumpTarget): void {
  leave(builder, target, 0);
}

/** The label of the target, if a jump can go straight there. */
export function directLabel(builder: Builder, target: JumpTarget): Label | null {
  for (let control = builder.control; control !== target && control !== null; control = control.parent) {
    if (control.kind === "barrier") return null;
  }
  return target.label;
}

export interface Guarded {
  readonly region: Region;
  readonly barrier: Barrier;
}

export function guard(builder: Builder, valueRegister: number, emitBody: () => void): Guarded {
  const parent = builder.control;
  const barrier: Barrier = { kind: "barrier", parent, landings: new Map(), valueRegister };
  builder.control = barrier;
  const region = builder.region(emitBody);
  builder.control = parent;
  return { region, barrier };
}

/** Emits each landing of a barrier: the clean-up, then the rest of its jump. Control must not fall into this. */
export function emitLandings(builder: Builder, { barrier }: Guarded, emitCleanUp: () => void): void {
  for (const [target, landing] of barrier.landings) {
    builder.bind(landing);
    emitCleanUp();
    leave(builder, target, barrier.valueRegister);
  }
}

/** The finalizer is emitted once. A register says how the body ended, and forward jumps act on it afterwards. */
export function emitFinally(
  builder: Builder,
  emitBody: () => void,
  emitFinalizer: (ending: number, value: number) => void,
): void {
  const { top } = builder;
  const ending = builder.temporary();
  const value = builder.temporary();
  const finalizer = new Label();
  const done = new Label();
  const { region, barrier } = guard(builder, value, emitBody);
  const endsNormally = builder.isReachable;
  builder.load(ending, Ending.Normal);
  builder.jump(finalizer);
  const jumps = [...barrier.landings];
  for (const [index, [, landing]] of jumps.entries()) {
    builder.bind(landing);
    builder.load(ending, Ending.Throw + 1 + index);
    builder.jump(finalizer);
  }
  builder.catchInto(value, region);
  builder.load(ending, Ending.Throw);

  builder.bind(finalizer);
  emitFinalizer(ending, value);
  if (endsNormally) builder.jumpIf(Op.JumpIfTruthy, ending, false, done);
  for (const [index, [target]] of jumps.entries()) {
    const next = new Label();
    builder.jumpIfIs(ending, Ending.Throw + 1 + index, false, next);
    leave(builder, target, value);
    builder.bind(next);
  }
  builder.emit(Op.Throw, value);
  builder.bind(done);
  builder.top = top;
}
