import { OPCODES, type Op, Operand } from "./opcodes.ts";

export function instructionLength(words: Int32Array, pc: number): number {
  const { operands } = OPCODES[words[pc] as Op];
  const fixed = operands.length + 1;
  return operands[operands.length - 1] === Operand.ReadList ? fixed + words[pc + fixed - 1] : fixed;
}

/** The register that the instruction writes, or -1. */
export function writtenRegister(words: Int32Array, pc: number): number {
  return OPCODES[words[pc] as Op].operands[0] === Operand.Write ? words[pc + 1] : -1;
}

export function forEachReadRegister(words: Int32Array, pc: number, visit: (register: number) => void): void {
  const { operands } = OPCODES[words[pc] as Op];
  for (let index = 0; index < operands.length; index++) {
    const at = pc + 1 + index;
    if (operands[index] === Operand.Read) visit(words[at]);
    if (operands[index] === Operand.ReadList) for (let item = 1; item <= words[at]; item++) visit(words[at + item]);
  }
}
