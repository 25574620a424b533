import { type FunctionCode, FunctionKind } from "../bytecode/function-code.ts";
import { Register, Resumption, Suspension } from "../bytecode/opcodes.ts";
import type { CallStack } from "./call-stack.ts";
import type { Census } from "./census.ts";
import { Form, NOWHERE } from "./decoded.ts";
import type { Executable } from "./executable.ts";
import { LIST_BYTES, WORD_BYTES } from "./layouts.ts";
import type { Closure, Value } from "./values.ts";

const FRAME_BYTES = 120 + LIST_BYTES;

/** An activation in the interpreter, or a coroutine between two. It lives on the heap, not on the host's stack. */
export class Frame {
  readonly executable: Executable;
  readonly registers: Value[];
  /** The instruction that is running, or that last suspended it. */
  pc = 0;
  /** The interpreter frame below it, while it runs. Compiled frames may lie between. */
  parent: Frame | null = null;
  /** `CallStack.top` while it runs. */
  base = 0;
  /** Interpreter frames from the bottom of the stack, itself included. */
  depth = 0;
  /** Where its parent takes the result, or -1, and goes on. */
  resultRegister = -1;
  returnPc = 0;
  /** In place of `returnPc`, where the loop has made the call by itself. */
  returnTo = NOWHERE;
  /** What an exit has added to the stack's count of re-entries for this frame, which was inlined. */
  reentries = 0;
  /** Carries its value to the loop, when it ends or suspends outside the loop. */
  result: Value = undefined;
  /** What `new` gives if this constructor returns no object. */
  constructed: Value = undefined;
  /** The loop has returned from it. */
  hasEnded = false;
  /** Why `Interpreter.resume` last returned. `Done` before the first run too. */
  suspension: Suspension = Suspension.Done;
  resumption: Resumption = Resumption.Next;

  constructor(executable: Executable, registers: Value[]) {
    this.executable = executable;
    this.registers = registers;
  }

  get callee(): Closure {
    return this.registers[Register.Callee] as Closure;
  }

  get code(): FunctionCode {
    return this.executable.code as FunctionCode;
  }

  get bytes(): number {
    return FRAME_BYTES + this.registers.length * WORD_BYTES;
  }

  /** For a suspended coroutine: its next run starts with `value`, after the instruction that suspended it. */
  wake(resumption: Resumption, value: Value): void {
    this.registers[this.executable.words[this.pc + 1]] = value;
    this.resumption = resumption;
    this.suspension = Suspension.Done;
    this.pc += 4;
  }

  trace(census: Census): void {
    census.add(this.bytes);
    census.visit(this.executable);
    census.visit(this.constructed);
    if (this.returnTo.op === Form.Driven) census.visit(this.returnTo.held);
    census.registers(this);
  }
}

/**
 * A frame for one call, with only its constants filled. A stream of new ones would push the interpreter's data out of the
 * processor's cache, so each function has one that it uses again. It still holds the values of its last call, so
 * `CallStack.renewRoots` drops it before the host can find them old.
 */
export function takeFrame(executable: Executable, code: FunctionCode, stack: CallStack): Frame {
  const spare = executable.spareFrame;
  if (spare !== null && spare.hasEnded) {
    const { registers } = spare;
    // The host checks the list again at each turn. The last may reach into the three that the caller fills.
    for (let index = code.firstConstantRegister - 1; index >= Register.NewTarget; index -= 4) {
      registers[index] = undefined;
      registers[index - 1] = undefined;
      registers[index - 2] = undefined;
      registers[index - 3] = undefined;
    }
    spare.hasEnded = false;
    spare.pc = 0;
    spare.returnTo = NOWHERE;
    spare.constructed = undefined;
    return spare;
  }
  const frame = new Frame(executable, code.registers.slice());
  // Most functions run only once, and the list would keep them alive.
  if (spare === null && executable.entries > 0) {
    executable.spareFrame = frame;
    stack.spareOwners.push(executable);
  }
  return frame;
}

/** Whether `passByPosition` gives its frame all that it reads. */
export function takesByPosition(code: FunctionCode): boolean {
  return code.parameterCount <= 4 && !code.readsArguments && !code.readsNewTarget;
}

// biome-ignore format: one line reads better
export function passByPosition(registers: Value[], count: number, callee: Closure, receiver: Value, first: Value, second: Value, third: Value, fourth: Value): void {
  registers[Register.Callee] = callee;
  registers[Register.This] = receiver;
  registers[Register.Scope] = callee.elements as unknown as Value;
  if (count > 0) registers[Register.FirstParameter] = first;
  if (count > 1) registers[Register.FirstParameter + 1] = second;
  if (count > 2) registers[Register.FirstParameter + 2] = third;
  if (count > 3) registers[Register.FirstParameter + 3] = fourth;
}

/** A frame at the start of `callee`. It keeps `values` if the function reads its arguments. */
export function createFrame(callee: Closure, receiver: Value, values: Value[]): Frame {
  const executable = callee.data;
  const code = executable.code ?? executable.prepare();
  const { stack } = executable.realm;
  // A module, too, keeps its frame after the loop has returned from it.
  const maySuspend = executable.isCoroutine || code.template.kind === FunctionKind.TopLevel;
  const frame = maySuspend ? new Frame(executable, code.registers.slice()) : takeFrame(executable, code, stack);
  const { registers } = frame;
  registers[Register.Callee] = callee;
  registers[Register.This] = receiver;
  registers[Register.Scope] = callee.elements as unknown as Value;
  if (code.readsNewTarget) registers[Register.NewTarget] = stack.takeNewTarget();
  if (code.readsArguments) registers[Register.Arguments] = values as unknown as Value;
  const count = Math.min(values.length, code.parameterCount);
  for (let index = 0; index < count; index++) registers[Register.FirstParameter + index] = values[index];
  return frame;
}
