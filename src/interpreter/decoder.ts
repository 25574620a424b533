// Turns bytecode into the instructions that the loop runs, a stretch at a time, as control first reaches it.
import type { FunctionCode } from "../bytecode/function-code.ts";
import { instructionLength } from "../bytecode/instructions.ts";
import { Constancy, Flow, OPCODES, Op } from "../bytecode/opcodes.ts";
import { NO_ACCESS } from "../runtime/access.ts";
import { DECODED_BYTES, Decoded, dropDecoded, Form, NOWHERE, Packed } from "../runtime/decoded.ts";
import { type Executable, Hint } from "../runtime/executable.ts";
import type { Step } from "./frames.ts";

/** Straight-line code has no polls, so the clock is watched at the edge after each stretch. */
const MAX_STRETCH = 64;
const TICKS_PER_INSTRUCTION = 8;
const MAX_PASSED_WORDS = 2048;

/** Going along it gives `from` the `hint`. So a branch records each direction once, and then costs nothing to watch. */
function createEdge(from: Decoded, pc: number, hint: Hint): Decoded {
  const edge = new Decoded(Form.Edge, pc, NOWHERE);
  edge.target = from;
  edge.a = hint;
  return edge;
}

function specializeEquality({ firstConstantRegister, registers }: FunctionCode, test: Decoded): void {
  if (test.b < firstConstantRegister) return;
  const constant = registers[test.b];
  if (constant === undefined) {
    test.op = Form.JumpIfUndefined;
  } else if (constant === null) {
    test.op = Form.JumpIfNull;
  } else if (typeof constant === "string") {
    test.op = Form.JumpIfString;
    test.held = constant;
  } else if (typeof constant === "number" && (constant << 2) >> 2 === constant) {
    test.op = Form.JumpIfInteger;
    test.b = constant | 0;
  }
}

function specializeCall(words: Int32Array, call: Decoded): void {
  const count = words[call.pc + 5];
  const first = count > 0 ? words[call.pc + 6] : 0;
  const second = count > 1 ? words[call.pc + 7] : 0;
  if (count > Packed.CountMask || (first | second) > Packed.RegisterMask) return;
  call.op = Form.ShortCall;
  call.b = count | (first << Packed.First) | (second << Packed.Second);
  call.held = NO_ACCESS;
}

function decodeOne(executable: Executable, pc: number, length: number): Decoded {
  const { words } = executable;
  const op: Op = words[pc];
  const instruction = new Decoded(op, pc, NOWHERE);
  instruction.a = words[pc + 1];
  if (length > 2) instruction.b = words[pc + 2];
  if (length > 3) instruction.c = words[pc + 3];
  if (length > 4) instruction.d = words[pc + 4];
  const { siteAt } = OPCODES[op];
  if (siteAt > 0) instruction.site = executable.sites[words[pc + siteAt]];
  if (op === Op.Call) specializeCall(words, instruction);
  else if (op === Op.LoadConstant) instruction.held = executable.constants[instruction.b];
  else if (op === Op.GetGlobal || op === Op.SetGlobal) instruction.held = NO_ACCESS;
  else if (op === Op.JumpIfStrictEqual) specializeEquality(executable.code as FunctionCode, instruction);
  else if (op === Op.SetScoped && words[pc + 5] >= Constancy.Watched && !(executable.hints[pc] & Hint.Other))
    instruction.note = 1;
  return instruction;
}

/** A branch ends with its sense and its target. */
function addBranchEdges(branch: Decoded, words: Int32Array, end: number): void {
  const taken = createEdge(branch, words[end - 1], Hint.Taken);
  const notTaken = createEdge(branch, end, Hint.NotTaken);
  const jumpsIfTrue = words[end - 2] === 1;
  branch.target = jumpsIfTrue ? taken : notTaken;
  branch.next = jumpsIfTrue ? notTaken : taken;
}

/** Gives the instruction at `start`, which has not been decoded. */
export function decode(executable: Executable, start: number): Decoded {
  const { words, decoded } = executable;
  let end = start + instructionLength(words, start);
  const first = decodeOne(executable, start, end - start);
  let last = first;
  let count = 1;
  for (; count < MAX_STRETCH && OPCODES[words[last.pc] as Op].flow === Flow.Next; count++) {
    if (decoded[end >> 1] !== undefined) break;
    const length = instructionLength(words, end);
    last.next = decodeOne(executable, end, length);
    last = last.next;
    end += length;
  }
  const { flow } = OPCODES[words[last.pc] as Op];
  if (flow === Flow.Branch) addBranchEdges(last, words, end);
  else if (flow !== Flow.Leave) last.next = createEdge(last, flow === Flow.Jump ? last.a : end, Hint.None);
  executable.realm.meter.allocateLate((count + 2) * DECODED_BYTES);
  // Only now, since the host's stack may overflow at any call above.
  for (let instruction = first; count > 0; count--, instruction = instruction.next)
    decoded[instruction.pc >> 1] = instruction;
  if (start === 0) executable.firstDecoded = first;
  return first;
}

/** A huge function is often a table being filled, once. So until it loops, its first call lets go of what it has run. */
function dropPassed(executable: Executable, fromPc: number, pc: number): void {
  if (pc <= fromPc) {
    executable.passedPc = executable.words.length;
  } else if (pc - executable.passedPc > MAX_PASSED_WORDS) {
    dropDecoded(executable, executable.passedPc, pc);
    executable.passedPc = pc;
  }
}

export const edgeStep: Step = ({ executable }, edge, pc) => {
  const from = edge.target;
  if (executable.entries === 1) dropPassed(executable, from.pc, pc);
  const to = executable.decoded[pc >> 1] ?? decode(executable, pc);
  executable.hints[from.pc] |= edge.a;
  if (from.next === edge) from.next = to;
  else if (from.target === edge) from.target = to;
  executable.realm.meter.tick(MAX_STRETCH * TICKS_PER_INSTRUCTION);
  return pc;
};
